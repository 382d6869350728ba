# Any of Maven's, Gradle's or an IDE's layouts, with the project's resources and its own jars.
LC_ALL=C find . -name '*.java' -exec sed -i '1s/^\xEF\xBB\xBF//' {} + # javac cannot read that mark
find . -name module-info.java -delete

roots=$({
  find . -type d -path '*/src/main/java'
  find . -type d -name src
  echo .
} | paste -sd:)
resources=$(find . -type d \( -name resources -o -name res \) ! -path '*/test/*' | paste -sd:)
jars=$(find . -name '*.jar' \( -path '*/lib/*' -o -path '*/libs/*' \) ! -path '*/build/*' | paste -sd:)
echo ".classes:$resources:$roots:$jars" >.classpath

compile() {
  javac -J-Xmx512m -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none \
    -sourcepath "$roots" -cp ".classes:$jars" -d .classes "$@"
}
# A benchmark or a window may need a library that is not here. Then what the entry uses will do.
if ! compile "$@" 2>/tmp/errors && ! { [ $# -gt 1 ] && compile "$MAIN" 2>/dev/null; }; then
  cat /tmp/errors
  exit 1
fi

# The class with `main` may have any name and package, so it is looked up by its source file.
find .classes -name '*.class' -exec javap -J-XX:TieredStopAtLevel=1 {} + |
  SOURCE="Compiled from \"${MAIN##*/}\"" awk '
    /^Compiled from / { ours = $0 == ENVIRON["SOURCE"] }
    /^[^ ].*\{$/ { class = $0; sub(/^(.* )?(class|interface) /, "", class); sub(/[ <].*/, "", class) }
    ours && / void main\((java\.lang\.String(\[\]|\.\.\.))?\)/ {
      if (/public static .*String/ && !usual) usual = class
      if (!any) any = class
    }
    END { printf "%s", usual ? usual : any }' >.main
[ -s .main ] || { echo "no program was made from $MAIN"; exit 1; }
