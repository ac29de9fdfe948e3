tilework_add_workloads(stencil SOURCES tilework.cpp kokkos.cpp)
