# Builds only the target that has the entry, so that tests and tools cost nothing.
. "$RECIPES/native.sh"

rm -f CMakeCache.txt # left by a build in the source folder, with another machine's paths
cmake -S . -B .cmake -G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
  -DFETCHCONTENT_FULLY_DISCONNECTED=ON --no-warn-unused-cli >/dev/null || exit

targets=$(grep -rlF --include DependInfo.cmake "\"$PWD/${MAIN#./}\"" .cmake |
  sed 's|\.dir/DependInfo.cmake$||; s|.*/||' | sort)
target=$({ echo "$targets" | grep -Eiv 'test|bench'; echo "$targets"; } | head -n 1)
cmake --build .cmake --target "${target:-all}" >/dev/null || exit
keep_the_bot
