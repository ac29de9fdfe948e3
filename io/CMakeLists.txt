# tilework::io reads and writes files on the host. It needs zlib but no Kokkos, and its image codecs
# are optional.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp *.cpp)
add_library(tilework_io STATIC ${sources})
add_library(tilework::io ALIAS tilework_io)
set_target_properties(tilework_io PROPERTIES EXPORT_NAME io POSITION_INDEPENDENT_CODE ON
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_features(tilework_io PUBLIC cxx_std_20)
target_include_directories(tilework_io PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
tilework_program_flags(tilework_io)

find_package(ZLIB REQUIRED)
target_link_libraries(tilework_io PRIVATE ZLIB::ZLIB)

set(codecs ZLIB)
set(least_TIFF 4.5) # The first that gives each file its own error handlers.
foreach(codec IN ITEMS PNG JPEG TIFF)
  find_package(${codec} ${least_${codec}} QUIET)
  if(${codec}_FOUND)
    list(APPEND codecs ${codec})
    target_link_libraries(tilework_io PRIVATE ${codec}::${codec})
    target_compile_definitions(tilework_io PRIVATE TILEWORK_HAS_${codec})
  else()
    message(STATUS "Tilework: no ${codec} library found, so ${codec} files will be refused")
  endif()
endforeach()
if(TIFF IN_LIST codecs)
  file(GLOB sources CONFIGURE_DEPENDS src/tiff/*.cpp)
  target_sources(tilework_io PRIVATE ${sources})
endif()
set_target_properties(tilework_io PROPERTIES TILEWORK_CODECS "${codecs}")
