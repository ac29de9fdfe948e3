# These examples check themselves against brute force.
foreach(name particles voxels)
  add_executable(example_${name} ${PROJECT_SOURCE_DIR}/examples/binning/${name}.cpp)
  tilework_program_flags(example_${name})
  target_compile_options(example_${name} PRIVATE $<$<CONFIG:Release>:-O1>) # It compiles faster.
  target_link_libraries(example_${name} PRIVATE tilework::algorithms)
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES ENVIRONMENT OMP_PROC_BIND=false)
endforeach()
