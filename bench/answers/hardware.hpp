// Says what a case ran on, and with which build.
#pragma once

#include <string>

#include "model/report.hpp"
#include "model/text.hpp"

namespace tilework::bench {

inline bool on_gpu(const CaseId& id) { return is_gpu_backend(id.backend); }

/// The host's threads mean nothing to a case on a GPU, for which this is 0.
inline int cpu_threads(const CaseId& id) { return on_gpu(id) ? 0 : id.threads; }

/// The model of the CPU or GPU.
inline std::string hardware_of(const CaseId& id, const Machine& machine) {
  if (!on_gpu(id)) return machine.cpu;
  for (const Gpu& gpu : machine.gpus) {
    if (gpu.uuid == id.device) return gpu.name;
  }
  return machine.gpus.empty() ? "" : machine.gpus.front().name;
}

/// What follows the text of a failure on a GPU.
inline std::string on_device(const CaseId& id) {
  return id.device.empty() ? "" : " (on " + id.device + ")";
}

inline std::string build_text(const Build& build) {
  return join({build.commit.empty() ? build.version : build.commit, build.compiler, build.type,
               build.cpu_arch, build.kokkos.empty() ? "" : "Kokkos " + build.kokkos},
              ", ");
}

}  // namespace tilework::bench
