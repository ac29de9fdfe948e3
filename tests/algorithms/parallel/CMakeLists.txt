file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tilework_add_test(parallel_test SOURCES ${sources} LIBRARIES tilework::algorithms)
set_target_properties(parallel_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
