if(TARGET tilework-cg)
  add_test(NAME tilework_cg_test
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cg_test.sh $<TARGET_FILE:tilework-cg>)
  set_tests_properties(tilework_cg_test PROPERTIES TIMEOUT 300 ENVIRONMENT OMP_PROC_BIND=false)
endif()
