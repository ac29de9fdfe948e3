tilework_add_test(core_test SOURCES launch_test.cpp views_test.cpp)
set_target_properties(core_test PROPERTIES UNITY_BUILD ON)
