# What the driver makes of reports: tables, pages and verdicts. None of it needs Kokkos.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tilework_add_plumbing(tilework_bench_answers ${sources})
target_link_libraries(tilework_bench_answers PUBLIC tilework_bench_model)
