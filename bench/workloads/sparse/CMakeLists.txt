if(TARGET tilework::sparse)
  tilework_add_workloads(sparse SOURCES tilework.cpp references.cpp kokkos_kernels.cpp
    LIBRARIES tilework::sparse)
endif()
