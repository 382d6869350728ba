# Builds only the target that has the entry, so that tests and tools cost nothing.
. "$RECIPES/native.sh"

rm -f CMakeCache.txt # left by a build in the source folder, with another machine's paths

# An editor writes its own version as the least, whatever the project needs.
installed=$(cmake --version | grep -Eom1 '[0-9]+\.[0-9]+')
asked=$(grep -Eiom1 'cmake_minimum_required *\( *VERSION +[0-9.]+' CMakeLists.txt | grep -Eo '[0-9]+\.[0-9]+' | head -n 1)
if [ "$(printf '%s\n' $asked $installed | sort -V | tail -n 1)" != "$installed" ]; then
  find . -name CMakeLists.txt -exec \
    sed -Ei "s/(cmake_minimum_required *\( *VERSION +)[0-9.]+/\1$installed/I" {} +
fi

cmake -S . -B .cmake -Wno-dev -G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
  -DFETCHCONTENT_FULLY_DISCONNECTED=ON --no-warn-unused-cli >/dev/null || exit

targets=$(grep -rlF --include DependInfo.cmake "\"$PWD/${MAIN#./}\"" .cmake |
  sed 's|\.dir/DependInfo.cmake$||; s|.*/||' | sort)
target=$({ echo "$targets" | grep -Eiv 'test|bench'; echo "$targets"; } | head -n 1)
cmake --build .cmake --target "${target:-all}" >/dev/null || exit
keep_the_bot
