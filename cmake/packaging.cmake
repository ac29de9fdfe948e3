# Installs the headers, programs and suites with a CMake package, and packs them with CPack.
option(TILEWORK_INSTALL "Add Tilework's install rules" ${PROJECT_IS_TOP_LEVEL})
if(NOT TILEWORK_INSTALL)
  return()
endif()
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tilework)

# Installs tilework::NAME, its headers under FOLDER and any further targets that it is made of.
# Each component has a file of its own, so that nobody needs the dependencies of another.
function(tilework_install_component name folder)
  if(NOT TARGET tilework_${name})
    return()
  endif()
  install(TARGETS tilework_${name} ${ARGN} EXPORT tilework-${name}
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT tilework-${name} NAMESPACE tilework:: DESTINATION ${package_folder})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/tilework TYPE INCLUDE
    FILES_MATCHING PATTERN *.hpp)
endfunction()

tilework_install_component(core core)
tilework_install_component(algorithms algorithms)
tilework_install_component(sparse algorithms)
tilework_install_component(io io)
tilework_install_component(bench bench tilework_bench_model)
install(FILES bench/worker/tilework-add-worker.cmake bench/worker/tilework-record-commit.cmake
  DESTINATION ${package_folder})

set(codecs "")
if(TARGET tilework_io)
  get_target_property(codecs tilework_io TILEWORK_CODECS)
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/tilework-config.cmake.in tilework-config.cmake @ONLY)
write_basic_package_version_file(tilework-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tilework-config.cmake
  ${PROJECT_BINARY_DIR}/tilework-config-version.cmake DESTINATION ${package_folder})

# OPTIONAL, because scripts/quickstart builds only the harness.
foreach(program IN ITEMS tilework-bench tilework-worker tilework-image tilework-cg)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${program} OPTIONAL)
  endif()
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs ${PROJECT_SOURCE_DIR}/examples
  DESTINATION ${CMAKE_INSTALL_DATADIR}/tilework USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC OPTIONAL)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME
    tilework-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
