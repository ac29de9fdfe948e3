// Gathers what the drivers say of a node's devices while a run goes on.
#pragma once

#include <string>
#include <vector>

#include "driver/gpu_monitor.hpp"
#include "model/protocol.hpp"

namespace tilework::bench {

/// The counts of the kernel's EDAC drivers. `root` is where /sys is found.
Vitals host_memory_errors(const std::string& root = "");

/// Adds a reading to what is known of its device. One that says nothing is dropped.
void merge_vitals(std::vector<Vitals>& known, const Vitals& reading);

/// Watches a GPU during one sample.
class GpuWatch {
 public:
  explicit GpuWatch(std::string uuid) : uuid_(std::move(uuid)) {}

  void look() { states_.push_back(gpu_state(uuid_)); }

  /// These take the worker's reply, which says when its calls kept the GPU busy.
  [[nodiscard]] Vitals vitals(const Reply& reply) const;
  /// 0 unless the GPU was watched for most of a second of those calls.
  [[nodiscard]] double mean_watts(const Reply& reply) const;

  /// Why the clocks were held down, if they ever were.
  [[nodiscard]] std::string throttle_causes() const;

 private:
  [[nodiscard]] std::vector<GpuState> busy_states(const Reply& reply) const;

  std::string uuid_;
  std::vector<GpuState> states_;
};

}  // namespace tilework::bench
