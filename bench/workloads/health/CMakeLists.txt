tilework_add_workloads(health SOURCES memory.cpp peak.cpp)
