if(TARGET tilework-image)
  tilework_add_test(tilework_image_test SOURCES program_test.cpp LIBRARIES tilework::io)
  target_compile_definitions(tilework_image_test
    PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:tilework-image>")
  get_target_property(codecs tilework_io TILEWORK_CODECS)
  list(TRANSFORM codecs PREPEND TILEWORK_HAS_)
  target_compile_definitions(tilework_image_test PRIVATE ${codecs})
  add_dependencies(tilework_image_test tilework-image)
endif()
