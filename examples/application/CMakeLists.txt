# An application that links an installed Tilework.
cmake_minimum_required(VERSION 3.22)
project(application LANGUAGES CXX)

find_package(tilework 0.1 REQUIRED)
add_executable(application main.cpp)
target_link_libraries(application PRIVATE tilework::algorithms)
