# The harness. The driver, tilework-bench, links neither Kokkos nor OpenMP. It launches a worker,
# which is tilework::bench and some workloads.
find_package(nlohmann_json 3.9 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS model/*.cpp)
add_library(tilework_bench_model STATIC ${sources})
tilework_program_flags(tilework_bench_model)
target_compile_features(tilework_bench_model PUBLIC cxx_std_20)
target_include_directories(tilework_bench_model PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(tilework_bench_model
  PUBLIC tilework::io $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_options(tilework_bench_model PRIVATE $<$<CONFIG:Release>:-O1>)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/answers/CMakeLists.txt)
  add_subdirectory(answers)
endif()

# Adds the sources of a family to tilework-worker, as the object library workloads_NAME.
function(tilework_add_workloads name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(workloads_${name} OBJECT ${arg_SOURCES})
  tilework_program_flags(workloads_${name})
  target_include_directories(workloads_${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench)
  target_link_libraries(workloads_${name} PRIVATE tilework::algorithms ${arg_LIBRARIES})
endfunction()

foreach(family IN LISTS TILEWORK_WORKLOADS)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/workloads/${family}/CMakeLists.txt)
    add_subdirectory(workloads/${family})
  endif()
endforeach()
