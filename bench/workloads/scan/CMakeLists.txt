tilework_add_workloads(scan SOURCES tilework.cpp loops.cpp LIBRARIES tilework::algorithms)

if(Kokkos_VERSION VERSION_GREATER_EQUAL 4.0)
  tilework_add_workloads(scan_kokkos_std SOURCES kokkos_std.cpp)
endif()

find_package(TBB QUIET)
if(TARGET TBB::tbb)
  tilework_add_workloads(scan_tbb SOURCES tbb.cpp LIBRARIES TBB::tbb)
endif()

if(Kokkos_ENABLE_CUDA)
  tilework_add_workloads(scan_cub SOURCES cub.cpp)
endif()

tilework_add_rocprim_peer(scan)
