# The two kinds of target in Tilework: header-only libraries, and code that it compiles itself.

# Defines tilework::NAME for the headers under FOLDER. Further arguments are its dependencies.
function(tilework_header_library name folder)
  add_library(tilework_${name} INTERFACE)
  add_library(tilework::${name} ALIAS tilework_${name})
  set_target_properties(tilework_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(tilework_${name} INTERFACE cxx_std_20)
  target_include_directories(tilework_${name} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(tilework_${name} INTERFACE ${ARGN})
endfunction()

# Gives TARGET Tilework's warnings and CPU architecture, which never reach an application.
function(tilework_program_flags target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra
    $<$<BOOL:${TILEWORK_WERROR}>:-Werror>
    $<$<BOOL:${TILEWORK_CPU_ARCH}>:-march=${TILEWORK_CPU_ARCH}>)
endfunction()
