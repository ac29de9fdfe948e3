file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tilework_add_test(io_test SOURCES ${sources} LIBRARIES tilework::io)
set_target_properties(io_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# The tests make their gzip, JPEG and TIFF files with the same libraries.
get_target_property(codecs tilework_io TILEWORK_CODECS)
foreach(codec IN LISTS codecs)
  find_package(${codec} REQUIRED)
  target_link_libraries(io_test PRIVATE ${codec}::${codec})
  target_compile_definitions(io_test PRIVATE TILEWORK_HAS_${codec})
endforeach()
