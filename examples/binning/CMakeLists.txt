# Two applications of sorting and binning, which link an installed Tilework.
cmake_minimum_required(VERSION 3.22)
project(binning LANGUAGES CXX)

find_package(tilework 0.1 REQUIRED)
foreach(name particles voxels)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE tilework::algorithms)
endforeach()
