// Google Benchmark as the inner timing loop.
#include "worker/timing.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <vector>

#include "model/affinity.hpp"
#include "model/statistics.hpp"

namespace tilework::bench {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

struct BatchTimes : benchmark::BenchmarkReporter {
  std::vector<double> nanoseconds;

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) nanoseconds.push_back(run.GetAdjustedRealTime());
    }
  }
};

/// Warms up for a tenth of `seconds`, and returns how many rounds of `step` fit in `seconds`.
/// Google Benchmark's own calibration would not count the untimed part, and takes twice as long.
double calibrate(const std::function<void()>& step, double seconds) {
  const auto start = Clock::now();
  double steps = 0;
  do {
    step();
    ++steps;
  } while (seconds_since(start) < seconds / 10);
  const double step_seconds = seconds_since(start) / steps;
  // Three calls give a median, unless they would take far longer than was asked.
  return std::max(step_seconds < 4 * seconds ? 3.0 : 1.0, seconds / step_seconds);
}

/// In the order of their starting, the main thread first.
std::vector<pid_t> threads_of_process() {
  std::vector<pid_t> threads;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    threads.push_back(std::stoi(task.path().filename()));
  }
  return threads;
}

}  // namespace

double time_call(const std::function<void()>& prepare, const std::function<void()>& call,
                 double seconds) {
  constexpr double most_batches = 21;
  const double calls = calibrate([&] { prepare(), call(); }, seconds);
  const int batches = static_cast<int>(std::min(calls, most_batches));

  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("case",
                               [&](benchmark::State& state) {
                                 for ([[maybe_unused]] const auto iteration : state) {
                                   prepare();
                                   const auto start = Clock::now();
                                   call();
                                   state.SetIterationTime(seconds_since(start));
                                 }
                               })
      ->UseManualTime()
      ->Unit(benchmark::kNanosecond)
      ->Iterations(static_cast<benchmark::IterationCount>(calls / batches))
      ->Repetitions(batches)
      ->ReportAggregatesOnly(false);
  BatchTimes times;
  benchmark::RunSpecifiedBenchmarks(&times, "case");
  constexpr double one_tick = 1;
  return std::max(median(times.nanoseconds), one_tick);
}

double time_threaded_call(const std::function<void()>& prepare, const std::function<void()>& call,
                          double seconds) {
  const double free_time = time_call(prepare, call, seconds);
  const std::vector<int> cpus = own_affinity();
  if (cpus.size() < 2) return free_time;
  // A pool is the main thread and a run of helpers, which so get a CPU each.
  const std::vector<pid_t> threads = threads_of_process();
  for (std::size_t i = 0; i < threads.size(); ++i) {
    set_affinity(threads[i], {i == 0 ? cpus[0] : cpus[1 + i % (cpus.size() - 1)]});
  }
  const double pinned_time = time_call(prepare, call, seconds);
  for (const pid_t thread : threads_of_process()) set_affinity(thread, cpus);
  return std::min(free_time, pinned_time);
}

}  // namespace tilework::bench
