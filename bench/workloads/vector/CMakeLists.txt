tilework_add_workloads(vector SOURCES tilework.cpp indexed.cpp histogram.cpp loops.cpp)

if(TARGET Kokkos::kokkoskernels)
  tilework_add_workloads(vector_kokkos_kernels
    SOURCES kokkos_kernels.cpp LIBRARIES Kokkos::kokkoskernels)
endif()

if(Kokkos_ENABLE_CUDA)
  tilework_add_workloads(vector_cub SOURCES cub.cpp)
  find_package(CUDAToolkit QUIET)
  if(TARGET CUDA::cublas)
    tilework_add_workloads(vector_cublas SOURCES cublas.cpp LIBRARIES CUDA::cublas)
  endif()
endif()
