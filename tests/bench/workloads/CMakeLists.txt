tilework_add_test(sort_checks_test
  SOURCES sort_checks_test.cpp ${PROJECT_SOURCE_DIR}/bench/workloads/sort/checks.cpp)
target_include_directories(sort_checks_test PRIVATE ${PROJECT_SOURCE_DIR}/bench)
set_target_properties(sort_checks_test PROPERTIES UNITY_BUILD ON)
