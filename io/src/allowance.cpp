// Reads a process's allowance from the scheduler, /proc and /sys.
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>
#include <map>
#include <tilework/io/allowance.hpp>

namespace tilework::io::detail {
namespace {

/// Room for 8,192 CPUs, the most that Linux supports.
using CpuMask = std::array<cpu_set_t, 8192 / CPU_SETSIZE>;

std::vector<std::vector<int>> group_by_core(const std::string& root, const std::vector<int>& cpus) {
  std::map<int, std::vector<int>> by_first_sibling;
  for (const int cpu : cpus) {
    int first_sibling = cpu;
    std::ifstream(root + "/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                  "/topology/thread_siblings_list") >>
        first_sibling;
    by_first_sibling[first_sibling].push_back(cpu);
  }
  std::vector<std::vector<int>> cores;
  cores.reserve(by_first_sibling.size());
  for (const auto& core : by_first_sibling) cores.push_back(core.second);
  return cores;
}

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The folders of this process's control groups, and of those above them. Version 2 has one tree;
/// version 1 has a tree for each set of controllers, as in the line "4:cpu,cpuacct:/job".
std::vector<std::filesystem::path> control_groups(const std::string& root) {
  std::vector<std::filesystem::path> folders;
  std::ifstream lines(root + "/proc/self/cgroup");
  for (std::string number, tree, group; std::getline(lines, number, ':') &&
                                        std::getline(lines, tree, ':') &&
                                        std::getline(lines, group);) {
    std::filesystem::path folder = folders.emplace_back(root + "/sys/fs/cgroup") /= tree;
    for (const auto& name : std::filesystem::path(group).relative_path()) {
      folders.push_back(folder /= name);
    }
  }
  return folders;
}

/// A file holds a number, or a quota and its period. "max" and -1 stand for no limit.
double limit_in(const std::filesystem::path& file) {
  double amount = 0;
  double period = 1;
  std::ifstream(file) >> amount >> period;
  return amount > 0 ? amount / period : unlimited;
}

}  // namespace

std::vector<int> own_affinity() {
  CpuMask mask{};
  sched_getaffinity(0, sizeof(mask), mask.data());
  std::vector<int> cpus;
  for (std::size_t cpu = 0; cpu < 8 * sizeof(mask); ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof(mask), mask.data())) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

void set_affinity(pid_t thread, const std::vector<int>& cpus) {
  CpuMask mask{};
  for (const int cpu : cpus) CPU_SET_S(cpu, sizeof(mask), mask.data());
  sched_setaffinity(thread, sizeof(mask), mask.data());
}

Allowance find_allowance(const std::vector<int>& affinity, const std::string& root) {
  Allowance found{group_by_core(root, affinity), 1, unlimited};
  auto usable_cores = static_cast<double>(found.cores.size());
  for (const auto& group : control_groups(root)) {
    double period = 1;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    usable_cores = std::min({usable_cores, limit_in(group / "cpu.max"),
                             limit_in(group / "cpu.cfs_quota_us") / std::max(period, 1.0)});
    found.memory_limit = std::min({found.memory_limit, limit_in(group / "memory.max"),
                                   limit_in(group / "memory.limit_in_bytes")});
  }
  found.usable_cores = std::max(1, static_cast<int>(usable_cores));
  return found;
}

double usable_memory(const std::string& root) {
  const double installed = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  return std::min(installed, find_allowance({}, root).memory_limit);
}

std::vector<int> spread_threads(const Allowance& allowance, int threads) {
  auto wanted = static_cast<std::size_t>(threads);
  std::vector<int> cpus;
  for (std::size_t sibling = 0; wanted > 0; ++sibling) {
    std::vector<int> free;
    for (const std::vector<int>& core : allowance.cores) {
      if (sibling < core.size()) free.push_back(core[sibling]);
    }
    if (free.empty()) break;
    const std::size_t taken = std::min(wanted, free.size());
    for (std::size_t i = 0; i < taken; ++i) cpus.push_back(free[i * free.size() / taken]);
    wanted -= taken;
  }
  return cpus;
}

}  // namespace tilework::io::detail
