tilework_add_test(scan_test
  SOURCES prefix_test.cpp sums_test.cpp segmented_test.cpp axis_test.cpp cpu_test.cpp team_test.cpp
          expression_test.cpp full_grid_test.cpp reduce_test.cpp rows_test.cpp usage_test.cpp
  LIBRARIES tilework::algorithms)
if("CUDA" IN_LIST Kokkos_DEVICES)
  target_sources(scan_test PRIVATE cuda_test.cpp)
endif()
