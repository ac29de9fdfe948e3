# Tilework with MPI, as a project of its own: cmake -S examples/mpi -B build/mpi
cmake_minimum_required(VERSION 3.22)
project(tilework_mpi_example LANGUAGES CXX)

add_subdirectory(../.. tilework)  # With an installed Tilework: find_package(tilework REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(distributed distributed.cpp)
target_link_libraries(distributed PRIVATE tilework::sparse MPI::MPI_CXX)
tilework_program_flags(distributed)
