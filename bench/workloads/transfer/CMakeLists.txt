tilework_add_workloads(transfer SOURCES transfer.cpp kernels.cpp)
