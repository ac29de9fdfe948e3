// The CPUs and memory that Linux allows this process. It serves Tilework's own programs.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace tilework::io::detail {

struct Allowance {
  std::vector<std::vector<int>> cores;  // the CPUs of the affinity, by physical core
  int usable_cores = 1;                 // fewer than `cores` under a control group's quota
  double memory_limit = 0;              // in bytes; infinite unless a control group sets one
};

/// The CPUs on which the calling thread may run.
std::vector<int> own_affinity();

/// Thread 0 is the calling one.
void set_affinity(pid_t thread, const std::vector<int>& cpus);

/// `root` is where /proc and /sys are found.
Allowance find_allowance(const std::vector<int>& affinity, const std::string& root = "");

/// The bytes that the machine has, or the fewer that a control group allows.
double usable_memory(const std::string& root = "");

/// The CPUs for so many threads: a core each, evenly spread, before any core gets a second thread.
std::vector<int> spread_threads(const Allowance& allowance, int threads);

}  // namespace tilework::io::detail
