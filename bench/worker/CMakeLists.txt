# What a report says of the build. The commit is filled in at build time.
set(commit @commit@)
set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
if("CUDA" IN_LIST Kokkos_DEVICES)
  string(APPEND compiler ", ${Kokkos_CXX_COMPILER_ID} ${Kokkos_CXX_COMPILER_VERSION}")
endif()
string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}" flags)
if(TILEWORK_CPU_ARCH)
  string(APPEND flags " -march=${TILEWORK_CPU_ARCH}")
endif()
string(JOIN " " kokkos ${Kokkos_VERSION} ${Kokkos_ARCH})
configure_file(build_info.cpp.in build_info.cpp.in @ONLY)
set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)
add_custom_target(tilework_build_info BYPRODUCTS ${build_info}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_info}
    -DTEMPLATE=${build_info}.in -P ${CMAKE_CURRENT_SOURCE_DIR}/build_info.cmake
  VERBATIM)

add_library(tilework_bench_host OBJECT case.cpp main.cpp registry.cpp timing.cpp ${build_info})
tilework_plumbing_options(tilework_bench_host)
add_dependencies(tilework_bench_host tilework_build_info)
set_source_files_properties(${build_info} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(tilework_bench_host PRIVATE benchmark::benchmark)

# tilework::bench holds `main`: with any workloads, it makes a worker.
add_library(tilework_bench STATIC
  backend.cpp copy_limit.cpp data.cpp $<TARGET_OBJECTS:tilework_bench_host>)
add_library(tilework::bench ALIAS tilework_bench)
tilework_program_flags(tilework_bench)
set_target_properties(tilework_bench PROPERTIES EXPORT_NAME bench UNITY_BUILD ON)
target_include_directories(tilework_bench PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bench>)
target_link_libraries(tilework_bench
  PUBLIC tilework::core PRIVATE tilework_bench_model benchmark::benchmark)

file(CONFIGURE OUTPUT no_source.cpp CONTENT "// CMake wants a source in every program.\n")
add_executable(tilework-worker ${CMAKE_CURRENT_BINARY_DIR}/no_source.cpp)
target_link_libraries(tilework-worker PRIVATE tilework::bench)
