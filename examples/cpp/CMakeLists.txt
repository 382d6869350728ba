cmake_minimum_required(VERSION 3.18)
project(bot CXX)

# msgpack-cxx and Boost.Asio are only headers. On Debian: apt install libmsgpack-cxx-dev libboost-dev
find_path(MSGPACK_INCLUDE_DIR msgpack.hpp REQUIRED)
find_package(Boost REQUIRED)
find_package(Threads REQUIRED)

add_executable(bot bot.cpp)
target_compile_features(bot PRIVATE cxx_std_17)
target_include_directories(bot PRIVATE ${MSGPACK_INCLUDE_DIR})
target_link_libraries(bot PRIVATE Boost::headers Threads::Threads)
