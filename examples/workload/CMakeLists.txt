cmake_minimum_required(VERSION 3.22)
project(triad LANGUAGES CXX)

find_package(tilework REQUIRED COMPONENTS bench)
add_executable(triad-worker triad.cpp)
target_link_libraries(triad-worker PRIVATE tilework::bench)
