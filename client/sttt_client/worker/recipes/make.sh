# Everything is made afresh, as the objects that came with it are another machine's. It goes on
# past errors, which may be in tests that need a library.
. "$RECIPES/native.sh"

make --always-make --keep-going --silent
keep_the_bot
