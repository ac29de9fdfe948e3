tilework_add_workloads(parallel SOURCES ranges.cpp boxes.cpp named.cpp)
