tilework_add_test(answers_test
  SOURCES compare_test.cpp fleet_test.cpp report_test.cpp statistics_test.cpp
  LIBRARIES tilework_bench_answers)
set_target_properties(answers_test PROPERTIES UNITY_BUILD ON)
target_compile_options(answers_test PRIVATE -O0)

add_executable(simulate_fleet simulate_fleet.cpp)
tilework_program_flags(simulate_fleet)
target_link_libraries(simulate_fleet PRIVATE tilework_bench_model)
target_compile_options(simulate_fleet PRIVATE -O0)
set_target_properties(simulate_fleet PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)

add_executable(trial_worker EXCLUDE_FROM_ALL trial_workload.cpp)
tilework_program_flags(trial_worker)
target_link_libraries(trial_worker PRIVATE tilework::bench)
set_target_properties(trial_worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
