cmake_minimum_required(VERSION 3.22)
project(tilework VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Scan, vector and image algorithms on Kokkos Views")

option(TILEWORK_PROGRAMS "Build the harness, tilework-image and tilework-cg" ${PROJECT_IS_TOP_LEVEL})
option(TILEWORK_IO "Build tilework::io, even without the programs" OFF)
option(TILEWORK_TESTS "Build the tests" OFF)
option(TILEWORK_TUNED_HIP "Use the tuned GPU kernels on HIP, where they have never been run" ON)
option(TILEWORK_WERROR "Treat warnings in Tilework's own programs as errors" OFF)
set(TILEWORK_WORKLOADS "scan;sort;vector;parallel;sparse;image;stencil;transfer;health"
  CACHE STRING "Families of workloads that the harness holds")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(default_cpu_arch x86-64-v3)
endif()
set(TILEWORK_CPU_ARCH "${default_cpu_arch}" CACHE STRING "The -march of the programs and tests")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(GNUInstallDirs)
include(cmake/targets.cmake)

# An application must link exactly one Kokkos, so the one that it already has comes first.
if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
endif()
if(NOT TARGET Kokkos::kokkoskernels)
  find_package(KokkosKernels QUIET HINTS ${Kokkos_ROOT} $ENV{Kokkos_ROOT})
endif()

tilework_header_library(core core Kokkos::kokkos)
target_compile_definitions(tilework_core
  INTERFACE $<$<NOT:$<BOOL:${TILEWORK_TUNED_HIP}>>:TILEWORK_PLAIN_HIP>)
tilework_header_library(algorithms algorithms tilework::core)
if(TARGET Kokkos::kokkoskernels)
  tilework_header_library(sparse algorithms tilework::algorithms Kokkos::kokkoskernels)
endif()

if(TILEWORK_IO OR TILEWORK_PROGRAMS OR TILEWORK_TESTS)
  tilework_add_programs(io ZLIB)
endif()

if(TILEWORK_PROGRAMS OR TILEWORK_TESTS)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  tilework_add_programs(apps/image ZLIB CLI11)
  tilework_add_programs(apps/cg ZLIB CLI11)
  tilework_add_programs(bench ZLIB CLI11 benchmark nlohmann_json)
endif()

if(TILEWORK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/packaging.cmake)
