# What the driver makes of reports: tables, pages and verdicts. None of it needs Kokkos.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tilework_bench_answers STATIC ${sources})
tilework_program_flags(tilework_bench_answers)
target_link_libraries(tilework_bench_answers PUBLIC tilework_bench_model)
# The files share most of their template instances, and little time is spent in any of them.
set_target_properties(tilework_bench_answers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(tilework_bench_answers PRIVATE $<$<CONFIG:Release>:-O1>)
