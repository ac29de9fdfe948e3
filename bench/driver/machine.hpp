// The CPUs and memory that Linux lets this process use.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/report.hpp"

namespace tilework::bench {

struct Resources {
  Machine machine;                      // without GPUs, which only a worker can see
  std::vector<std::vector<int>> cores;  // the CPUs of the affinity, by physical core
  int usable_cores = 1;                 // fewer than `cores` under a control group's quota
  int online_cpus = 1;
  std::uint64_t usable_memory = 0;
};

/// `root` is where /proc and /sys are found.
Resources find_resources(const std::vector<int>& affinity, const std::string& root = "");

/// The CPUs for so many threads: a core each, evenly spread, before any core gets a second thread.
std::vector<int> spread_threads(const Resources& resources, int threads);

}  // namespace tilework::bench
