# Defines the program NAME, a worker of tilework-bench with the workloads in the further arguments.
# Its reports have the commit of the calling project, and the compiler and flags of this target.
function(tilework_add_worker name)
  set(record ${CMAKE_CURRENT_BINARY_DIR}/${name}-record)
  add_executable(${name} ${ARGN} ${record}.cpp)
  target_link_libraries(${name} PRIVATE tilework::bench)

  set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  if("CUDA" IN_LIST Kokkos_DEVICES)
    string(APPEND compiler ", ${Kokkos_CXX_COMPILER_ID} ${Kokkos_CXX_COMPILER_VERSION}")
  endif()
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}
    "$<JOIN:$<TARGET_PROPERTY:${name},COMPILE_OPTIONS>, >")
  # Kokkos' options depend on the language, so CMake insists on a file for each.
  file(GENERATE OUTPUT ${record}-$<CONFIG>.$<COMPILE_LANGUAGE> CONTENT "\
#include <tilework/bench/registry.hpp>
using namespace tilework::bench::detail;
[[maybe_unused]] static const bool recorded =
    (enrol(BuildEntry{\"@commit@\", \"${compiler}\", R\"-(${flags})-\", \"$<CONFIG>\"}), true);
")
  set_source_files_properties(${record}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  add_custom_target(${name}-record BYPRODUCTS ${record}.cpp
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DTEMPLATE=${record}-$<CONFIG>.CXX
      -DOUTPUT=${record}.cpp -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tilework-record-commit.cmake
    VERBATIM)
  add_dependencies(${name} ${name}-record)
endfunction()
