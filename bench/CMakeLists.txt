# The harness. The driver, tilework-bench, links neither Kokkos nor OpenMP. It launches a worker,
# which is tilework::bench and some workloads.
find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

string(JOIN " " kokkos ${Kokkos_VERSION} ${Kokkos_ARCH})
configure_file(release.hpp.in release.hpp @ONLY)

# For host code in which no time is spent, so that it is built for the speed of building.
function(tilework_plumbing_options name)
  tilework_host_program_flags(${name} 1)
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bench>)
  target_include_directories(${name} PRIVATE ${PROJECT_BINARY_DIR}/bench)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

function(tilework_add_plumbing name)
  add_library(${name} STATIC ${ARGN})
  tilework_plumbing_options(${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS model/*.cpp)
tilework_add_plumbing(tilework_bench_model ${sources})
target_link_libraries(tilework_bench_model
  PUBLIC tilework::io $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

add_subdirectory(answers)
add_subdirectory(worker)
add_subdirectory(driver)

# Adds sources to tilework-worker, as the object library workloads_NAME.
function(tilework_add_workloads name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(workloads_${name} OBJECT ${arg_SOURCES})
  tilework_program_flags(workloads_${name})
  target_include_directories(workloads_${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench)
  target_link_libraries(workloads_${name} PRIVATE tilework::algorithms ${arg_LIBRARIES})
  target_link_libraries(tilework-worker PRIVATE workloads_${name})
endfunction()

# Adds a family's rocprim.cpp. rocPRIM is only headers, and HIP's flags already come from Kokkos.
function(tilework_add_rocprim_peer family)
  if(Kokkos_ENABLE_HIP)
    find_path(ROCPRIM_INCLUDE_DIR rocprim/rocprim.hpp HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include)
    if(ROCPRIM_INCLUDE_DIR)
      tilework_add_workloads(${family}_rocprim SOURCES rocprim.cpp)
      target_include_directories(workloads_${family}_rocprim SYSTEM PRIVATE ${ROCPRIM_INCLUDE_DIR})
    endif()
  endif()
endfunction()

foreach(family IN LISTS TILEWORK_WORKLOADS)
  add_subdirectory(workloads/${family})
endforeach()
