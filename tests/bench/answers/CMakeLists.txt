# Like the code that they test, these need no Kokkos.
add_executable(answers_test
  compare_test.cpp fleet_test.cpp history_test.cpp report_test.cpp statistics_test.cpp)
target_link_libraries(answers_test PRIVATE tilework_bench_answers GTest::gmock_main)
target_include_directories(answers_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
add_test(NAME answers_test COMMAND answers_test --gtest_brief=1)

add_executable(simulate_fleet simulate_fleet.cpp)
target_link_libraries(simulate_fleet PRIVATE tilework_bench_model)
foreach(trials IN ITEMS history_trials paired_trials)
  add_executable(${trials} ${trials}.cpp)
  target_link_libraries(${trials} PRIVATE tilework_bench_answers)
endforeach()

foreach(target IN ITEMS answers_test simulate_fleet history_trials paired_trials)
  tilework_host_program_flags(${target} 0)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
endforeach()

add_executable(trial_worker EXCLUDE_FROM_ALL trial_workload.cpp)
tilework_program_flags(trial_worker)
target_link_libraries(trial_worker PRIVATE tilework::bench)

set_target_properties(answers_test simulate_fleet history_trials paired_trials trial_worker
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
