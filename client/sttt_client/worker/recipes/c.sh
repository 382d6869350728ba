# C or C++ with no project file. The first argument is the compiler, and the rest are the sources.
compiler=$1
shift

# "name" is looked for in every folder of headers, and <name> only in those that are made for it:
# elsewhere a project may well have a time.h of its own.
as_options() { sort -u | sed 's/["\\]/\\&/g; s/.*/'"$1"' "&"/'; }
{
  find . -type d \( -name include -o -name inc \) | as_options -I
  find . -type d \( -name . -o -name src \) -print -o -name '*.h*' -printf '%h\n' | as_options -iquote
} >/tmp/folders

# g++ would take a C file for C++.
for source; do
  shift
  case $source in
  *.c) set -- "$@" -x c "$source" -x none ;;
  *) set -- "$@" "$source" ;;
  esac
done

$compiler -O2 -march=native -pthread @/tmp/folders -o .bot "$@" -lm
