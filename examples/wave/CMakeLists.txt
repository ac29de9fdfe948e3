# The wave equation over MPI ranks, as a project of its own: cmake -S examples/wave -B build/wave
cmake_minimum_required(VERSION 3.22)
project(tilework_wave_example LANGUAGES CXX)

add_subdirectory(../.. tilework)  # With an installed Tilework: find_package(tilework REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(wave wave.cpp)
target_link_libraries(wave PRIVATE tilework::algorithms MPI::MPI_CXX)
tilework_program_flags(wave)
