tilework_add_test(core_test SOURCES launch_test.cpp)
