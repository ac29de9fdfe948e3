tilework_add_workloads(sort
  SOURCES tilework.cpp comparator.cpp lookups.cpp inputs.cpp checks.cpp std.cpp bin_sort.cpp)

if(Kokkos_VERSION VERSION_GREATER_EQUAL 4.3)
  tilework_add_workloads(sort_kokkos SOURCES kokkos_sort.cpp)
endif()

find_package(TBB QUIET)
if(TARGET TBB::tbb)
  tilework_add_workloads(sort_tbb SOURCES tbb.cpp LIBRARIES TBB::tbb)
endif()

find_package(hwy CONFIG QUIET)
if(TARGET hwy::hwy_contrib)
  tilework_add_workloads(sort_vqsort SOURCES vqsort.cpp LIBRARIES hwy::hwy_contrib)
endif()

# IPS4o is only headers, and has atomics of 16 bytes.
find_path(IPS4O_INCLUDE_DIR ips4o.hpp)
if(IPS4O_INCLUDE_DIR AND "OPENMP" IN_LIST Kokkos_DEVICES)
  tilework_add_workloads(sort_ips4o SOURCES ips4o.cpp LIBRARIES atomic)
  target_include_directories(workloads_sort_ips4o SYSTEM PRIVATE ${IPS4O_INCLUDE_DIR})
endif()

if(Kokkos_ENABLE_CUDA)
  tilework_add_workloads(sort_cub SOURCES cub_radix.cpp cub_merge.cpp cub_segments.cpp)
endif()

tilework_add_rocprim_peer(sort)
