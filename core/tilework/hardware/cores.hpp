// Keeps threads that wait for one another from sharing a core.
#pragma once

#include <atomic>
#include <cstdint>

#if defined(_OPENMP) && defined(__linux__)
#include <omp.h>
#include <sched.h>
#endif

namespace tilework::detail::cpu {

/// Where a process has more threads than cores, admits one thread for each core.
class CoreClaims {
 public:
  explicit CoreClaims(int threads) : threads_(threads) {}

  /// Whether the calling thread should work. The first caller always should.
  bool claim() {
#if defined(_OPENMP) && defined(__linux__)
    static const int cores = omp_get_num_procs();
    if (threads_ > cores) {
      const auto core = static_cast<unsigned>(sched_getcpu());
      const std::uint64_t bit = std::uint64_t{1} << core % 64;
      return (claimed_[core / 64 % words].fetch_or(bit) & bit) == 0;
    }
#endif
    return true;
  }

 private:
  static constexpr unsigned words = 16;
  [[maybe_unused]] int threads_;
  [[maybe_unused]] std::atomic<std::uint64_t> claimed_[words]{};
};

}  // namespace tilework::detail::cpu
