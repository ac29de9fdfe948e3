// What a worker holds and runs on, as it tells the driver.
#pragma once

#include <cstddef>
#include <string>
#include <tilework/bench/case.hpp>
#include <vector>

#include "model/report.hpp"

namespace tilework::bench {

inline constexpr const char* copy_limit_workload = "memory.copy";

struct TypeInfo {
  std::string name;
  std::size_t bytes = 0;
};

/// One implementation, for one type on one backend.
struct ImplementationInfo {
  std::string name;
  std::string backend;
  std::string type;
  std::string call;
  bool peer = false;
  bool own_threads = false;
};

struct WorkloadInfo {
  std::string name;
  std::string summary;
  std::vector<TypeInfo> types;
  std::vector<Axis> axes;
  std::vector<ImplementationInfo> implementations;

  [[nodiscard]] std::vector<std::string> type_names() const {
    std::vector<std::string> names;
    names.reserve(types.size());
    for (const TypeInfo& type : types) names.push_back(type.name);
    return names;
  }
};

struct Catalogue {
  Build build;
  bool debug = false;
  std::vector<std::string> backends;
  std::vector<WorkloadInfo> workloads;
  std::vector<Gpu> gpus;
  std::size_t gpu_cache_bytes = 0;
  std::string gpu_error;  // why a GPU build sees none
};

}  // namespace tilework::bench
