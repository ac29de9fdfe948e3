file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tilework_add_test(stencil_test SOURCES ${sources} LIBRARIES tilework::algorithms)
set_target_properties(stencil_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# A third of the time to compile. The workloads validate the fully optimised code.
target_compile_options(stencil_test PRIVATE $<$<CONFIG:Release>:-O1>)
