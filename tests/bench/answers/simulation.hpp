// Makes up reports whose true speeds are known.
#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "model/report.hpp"

namespace tilework::bench::simulation {

inline Report empty_report(const std::string& host = "node") {
  Report report;
  report.context.host_name = host;
  report.context.complete = true;
  report.context.machine = {"Simulated CPU", 64, std::uint64_t{256} << 30, 32 << 20, {0, 1}, {}};
  report.context.build.commit = "simulated";
  return report;
}

inline CaseId case_id(const std::string& workload, std::uint64_t size,
                      const std::string& backend = "openmp", const std::string& impl = "tilework") {
  CaseId id;
  id.workload = workload;
  id.axes = {{"size", std::to_string(size)}, {"type", "f32"}};
  id.backend = backend;
  id.impl = impl;
  id.peer = impl != "tilework";
  id.threads = backend == "openmp" ? 2 : 1;
  id.name = problem_name(workload, id.axes) + "/" + backend + "/" + impl;
  return id;
}

/// It moves 8 bytes an element, and the copy runs at 40 GB/s.
inline Row row(const CaseId& id, const std::vector<double>& samples) {
  Row result;
  static_cast<CaseId&>(result) = id;
  result.bytes = 8 * std::stoull(id.axes.at("size"));
  result.samples = samples;
  result.copy_samples = {static_cast<double>(result.bytes) / 40};
  return result;
}

class Noise {
 public:
  explicit Noise(unsigned seed) : engine_(seed) {}

  /// A factor whose logarithm is normal, with this standard deviation.
  double factor(double deviation) {
    return std::exp(deviation * std::normal_distribution<>()(engine_));
  }

  std::vector<double> samples(double time, double deviation, std::size_t count = 5) {
    std::vector<double> result(count);
    for (double& sample : result) sample = time * factor(deviation);
    return result;
  }

 private:
  std::mt19937 engine_;
};

/// Half of the cases are on the CPU and half on a GPU. Each is off by its own 2% on this node, and
/// each sample by 2% again.
inline Report node_report(const std::string& host, Noise& noise, double slowdown = 1,
                          int cases = 20) {
  Report report = empty_report(host);
  const std::string uuid = "GPU-" + host;
  report.context.machine.gpus = {{"Simulated GPU", uuid, "1.0", std::uint64_t{80} << 30}};
  for (int i = 0; i < cases; ++i) {
    const bool gpu = i % 2 == 1;
    const std::uint64_t size = std::uint64_t{1} << (16 + i / 2);
    CaseId id = case_id("vector.copy", size, gpu ? "cuda" : "openmp");
    if (gpu) id.device = uuid;
    const double time = static_cast<double>(size) / 4 * slowdown * noise.factor(0.02);
    report.rows.push_back(row(id, noise.samples(time, 0.02)));
  }
  return report;
}

}  // namespace tilework::bench::simulation
