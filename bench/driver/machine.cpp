// Reads the machine from /proc and /sys.
#include "driver/machine.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <map>
#include <set>
#include <sstream>

namespace tilework::bench {
namespace {

std::string first_line(const std::string& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

/// What follows the colon in the first line that starts with `key`.
std::string field_of(const std::string& path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t value = line.find_first_not_of(" \t", line.find(':') + 1);
    if (line.starts_with(key) && value != std::string::npos) return line.substr(value);
  }
  return {};
}

double leading_number(const std::string& text) { return std::strtod(text.c_str(), nullptr); }

std::string cpu_folder(const std::string& root, int cpu) {
  return root + "/sys/devices/system/cpu/cpu" + std::to_string(cpu);
}

std::string cpu_model(const std::string& root) {
  const std::string info = root + "/proc/cpuinfo";
  std::string name = field_of(info, "model name");
  if (!name.empty()) return name;
  const std::string part = field_of(info, "CPU part");
  return part.empty() ? "unknown" : "Arm " + field_of(info, "CPU implementer") + " part " + part;
}

std::vector<std::vector<int>> group_by_core(const std::string& root, const std::vector<int>& cpus) {
  std::map<int, std::vector<int>> by_first_sibling;
  for (const int cpu : cpus) {
    const std::string siblings =
        first_line(cpu_folder(root, cpu) + "/topology/thread_siblings_list");
    by_first_sibling[siblings.empty() ? cpu : std::stoi(siblings)].push_back(cpu);
  }
  std::vector<std::vector<int>> cores;
  cores.reserve(by_first_sibling.size());
  for (const auto& core : by_first_sibling) cores.push_back(core.second);
  return cores;
}

std::vector<int> online_cpus(const std::string& root, const std::vector<int>& affinity) {
  std::set<int> cpus(affinity.begin(), affinity.end());
  std::istringstream ranges(first_line(root + "/sys/devices/system/cpu/online"));
  for (std::string range; std::getline(ranges, range, ',');) {
    const int last = std::stoi(range.substr(range.find('-') + 1));
    for (int cpu = std::stoi(range); cpu <= last; ++cpu) cpus.insert(cpu);
  }
  return {cpus.begin(), cpus.end()};
}

/// All the last-level caches that these CPUs reach: a node may have one for each few cores.
std::uint64_t last_level_cache(const std::string& root, const std::vector<int>& cpus) {
  std::map<std::string, double> kibibytes_by_sharers;
  for (const int cpu : cpus) {
    std::string last;
    for (int index = 0;; ++index) {
      const std::string cache = cpu_folder(root, cpu) + "/cache/index" + std::to_string(index);
      if (first_line(cache + "/size").empty()) break;
      last = cache;
    }
    if (last.empty()) continue;
    kibibytes_by_sharers[first_line(last + "/shared_cpu_list")] =
        leading_number(first_line(last + "/size"));
  }
  double kibibytes = 0;
  for (const auto& cache : kibibytes_by_sharers) kibibytes += cache.second;
  constexpr std::uint64_t typical = std::uint64_t{32} << 20U;
  return kibibytes > 0 ? static_cast<std::uint64_t>(kibibytes * 1024) : typical;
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

Resources find_resources(const std::vector<int>& affinity, const std::string& root) {
  const std::vector<int> online = online_cpus(root, affinity);
  const double memory = leading_number(field_of(root + "/proc/meminfo", "MemTotal")) * 1024;
  Resources found;
  found.machine.cpu = cpu_model(root);
  found.machine.cores = static_cast<int>(group_by_core(root, online).size());
  found.machine.memory_bytes = static_cast<std::uint64_t>(memory);
  found.machine.llc_bytes = last_level_cache(root, affinity);
  found.machine.affinity = affinity;
  found.cores = group_by_core(root, affinity);
  found.online_cpus = static_cast<int>(online.size());
  auto usable_cores = static_cast<double>(found.cores.size());
  double usable_memory = memory;
  for (const auto& group : control_groups(root)) {
    const double period = leading_number(first_line(group / "cpu.cfs_period_us"));
    usable_cores = std::min({usable_cores, limit_in(group / "cpu.max"),
                             limit_in(group / "cpu.cfs_quota_us") / std::max(period, 1.0)});
    usable_memory = std::min(
        {usable_memory, limit_in(group / "memory.max"), limit_in(group / "memory.limit_in_bytes")});
  }
  found.usable_cores = std::max(1, static_cast<int>(usable_cores));
  found.usable_memory = static_cast<std::uint64_t>(usable_memory);
  return found;
}

std::vector<int> spread_threads(const Resources& resources, int threads) {
  std::size_t wanted = std::min<std::size_t>(threads, resources.machine.affinity.size());
  std::vector<int> cpus;
  for (std::size_t sibling = 0; wanted > 0; ++sibling) {
    std::vector<int> free;
    for (const std::vector<int>& core : resources.cores) {
      if (sibling < core.size()) free.push_back(core[sibling]);
    }
    const std::size_t taken = std::min(wanted, free.size());
    for (std::size_t i = 0; i < taken; ++i) cpus.push_back(free[i * free.size() / taken]);
    wanted -= taken;
  }
  return cpus;
}

}  // namespace tilework::bench
