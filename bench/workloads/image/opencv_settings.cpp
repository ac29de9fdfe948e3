// Tries OpenCV's settings on a call, and keeps the fastest.
#include "opencv_settings.hpp"

#include <sched.h>

#include <memory>
#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/core/parallel/parallel_backend.hpp>
#include <string>
#include <tilework/core/workers.hpp>
#include <tilework/io/allowance.hpp>

#include "workloads/fastest_call.hpp"

namespace tilework::bench::images {
namespace {

/// Gives each of Kokkos' threads one run of tasks. OpenCV's own OpenMP deals them out one by one,
/// and a task is often a single row.
class EvenShares : public cv::parallel::ParallelForAPI {
 public:
  explicit EvenShares(int threads) : threads_(threads) {}

  void parallel_for(int tasks, FN_parallel_for_body_cb_t body, void* data) override {
    const tilework::detail::Range all{0, std::size_t(tasks)};
    const Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace> workers(0, threads_);
    Kokkos::parallel_for("opencv", workers, [&](int worker) {
      const auto own = all.share(worker, threads_);
      own_number = worker;
      if (own.size() != 0) body(int(own.begin), int(own.end), data);
    });
  }

  int getThreadNum() const override { return own_number; }
  int getNumThreads() const override { return threads_; }
  int setNumThreads(int /*threads*/) override { return threads_; }
  const char* getName() const override { return "even shares"; }

 private:
  static inline thread_local int own_number = 0;
  int threads_;
};

/// OpenCV counts the CPUs once, from the affinity of the thread that asks, and splits a Gaussian
/// into no more parts. OpenMP has pinned this thread to one, so it is let free for the count.
void count_cpus_unpinned() {
  const std::vector<int> pinned = io::detail::own_affinity();
  std::vector<int> all(CPU_SETSIZE);
  std::iota(all.begin(), all.end(), 0);
  io::detail::set_affinity(0, all);
  cv::getNumberOfCPUs();
  io::detail::set_affinity(0, pinned);
}

struct OpenCvSetting {
  bool uses_ipp;
  std::shared_ptr<cv::parallel::ParallelForAPI> backend;  ///< Without one, OpenCV takes its own.

  void apply() const {
    cv::ipp::setUseIPP(uses_ipp);
    if (opencv_uses_openmp()) cv::parallel::setParallelForBackend(backend, false);
  }
};

std::vector<OpenCvSetting> settings_for(int threads) {
  static const bool has_ipp = cv::ipp::useIPP();
  std::vector<OpenCvSetting> settings;
  for (const bool uses_ipp : {true, false}) {
    if (uses_ipp && !has_ipp) continue;
    settings.push_back({uses_ipp, nullptr});
    if (threads > 1 && opencv_uses_openmp()) {
      settings.push_back({uses_ipp, std::make_shared<EvenShares>(threads)});
    }
  }
  return settings;
}

}  // namespace

bool opencv_uses_openmp() {
  static const bool uses_openmp = [] {
    const std::string& build = cv::getBuildInformation();
    const std::size_t line = build.find("Parallel framework:");
    return build.find("OpenMP", line) < build.find('\n', line);
  }();
  return uses_openmp;
}

OpenCvCall fastest_in_opencv(const std::vector<OpenCvCall>& calls, int threads) {
  count_cpus_unpinned();
  const std::vector<OpenCvSetting> settings = settings_for(threads);
  settings.front().apply();
  cv::setNumThreads(threads);
  if (calls.size() * settings.size() == 1) return calls.front();

  std::vector<PeerCall> candidates;
  for (const OpenCvSetting& setting : settings) {
    for (const OpenCvCall& call : calls) {
      candidates.emplace_back([setting, call] {
        setting.apply();
        call();
      });
    }
  }
  return fastest_of(candidates);
}

}  // namespace tilework::bench::images
