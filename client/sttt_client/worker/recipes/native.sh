# What CMake and Make share. Their recipes read this file first.

# However the project calls its compiler, it gets gcc, optimizing for this machine unless its own
# flags say otherwise. A sanitizer needs more address space than a sandbox has.
mkdir /tmp/compilers
for pair in gcc=gcc cc=gcc clang=gcc g++=g++ c++=g++ clang++=g++; do
  real=$(command -v "${pair#*=}") || continue
  printf '#!/bin/sh\nexec "%s" -O2 -march=native "$@" -fno-sanitize=all\n' "$real" \
    >"/tmp/compilers/${pair%=*}"
  chmod +x "/tmp/compilers/${pair%=*}"
done
export PATH="/tmp/compilers:$PATH"

# A project may make several programs. The bot is the one that the entry was compiled into, so the
# entry gets a mark that survives linking and stripping.
printf '\n__asm__(".ident \\"sttt-" "entry\\"");\n' >>"$MAIN"

keep_the_bot() {
  program=$(grep -rlF sttt-entry . | grep -Ev '\.(o|obj|a|so|s|i|ii|gch)$' | sort | head -n 1)
  [ -n "$program" ] || { echo "no program was made from $MAIN"; exit 1; }
  cp "$program" .bot
  find . -name '*.o' -delete
}
