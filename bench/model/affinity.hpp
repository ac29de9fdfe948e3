// The CPUs on which a thread may run.
#pragma once

#include <sched.h>

#include <array>
#include <cstddef>
#include <vector>

namespace tilework::bench {

/// Room for 8,192 CPUs, the most that Linux supports.
using CpuMask = std::array<cpu_set_t, 8192 / CPU_SETSIZE>;

inline std::vector<int> own_affinity() {
  CpuMask mask{};
  sched_getaffinity(0, sizeof(mask), mask.data());
  std::vector<int> cpus;
  for (std::size_t cpu = 0; cpu < 8 * sizeof(mask); ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof(mask), mask.data())) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

/// Thread 0 is the calling one.
inline void set_affinity(pid_t thread, const std::vector<int>& cpus) {
  CpuMask mask{};
  for (const int cpu : cpus) CPU_SET_S(cpu, sizeof(mask), mask.data());
  sched_setaffinity(thread, sizeof(mask), mask.data());
}

}  // namespace tilework::bench
