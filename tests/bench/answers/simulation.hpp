// Makes up reports whose true speeds are known.
#pragma once

#include <array>
#include <cmath>
#include <ctime>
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

/// Night 0 is the first of January 2027.
inline std::string night_date(int night) {
  const std::time_t time = 1798768800 + std::time_t{86400} * night;
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", std::gmtime(&time));
  return text.data();
}

/// Every night has a commit of its own, and each case and its copy are off by their own 3%. From
/// the night `step` on, the first case takes `slowdown` times as long.
inline std::vector<Report> nightly_reports(Noise& noise, int nights, int cases, int step = 0,
                                           double slowdown = 1) {
  std::vector<Report> reports;
  for (int night = 0; night < nights; ++night) {
    Report& report = reports.emplace_back(empty_report());
    report.context.date = night_date(night);
    report.context.build.commit = "c" + std::to_string(night);
    for (int i = 0; i < cases; ++i) {
      const double time = 1000 * (i == 0 && night >= step ? slowdown : 1) * noise.factor(0.03);
      report.rows.push_back(row(case_id("scan", 1000 + i), noise.samples(time, 0.002)));
      report.rows.back().copy_samples[0] *= noise.factor(0.03);
    }
  }
  return reports;
}

}  // namespace tilework::bench::simulation
