// The workload health.peak: fused multiply-adds in registers, each chain of them checked.
#include <cmath>
#include <tilework/bench.hpp>
#include <tilework/core/executor.hpp>

#include "workloads/health/faults.hpp"

namespace tilework::bench {
namespace {

constexpr int chain_steps = 4096;
constexpr int different_starts = 1024;

// This map is chaotic, so a wrong bit grows instead of fading, and all bits keep changing.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T next_in_chain(T x) {
  return std::fma(x, x, T(-1.9));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T start_of_chain(int place) {
  return T(0.5) + T(place) * T(0x1p-12);
}

// An iteration runs as many chains side by side as fill the pipelines: on a CPU, twelve vectors.
template <class Exec, class T>
struct Chains {
  static constexpr int lanes = tilework::detail::is_gpu<Exec> ? 8 : 12 * 32 / int{sizeof(T)};
  static constexpr int unrolled_steps = tilework::detail::is_gpu<Exec> ? 32 : 1;

  const T* ends;  // as the host worked them out
  T* last_ends;   // as the last iteration did
  std::size_t last;
  bool flips;
  FaultLog<Exec, T> faults;

  KOKKOS_FUNCTION void operator()(std::size_t iteration) const {
    const auto first = static_cast<int>(iteration % different_starts);
    T x[lanes];
    for (int lane = 0; lane < lanes; ++lane) x[lane] = start_of_chain<T>(first + lane);
    // This bit is clear in the first start, 0.5, and its chain is known not to round it away.
    if (flips && iteration == 0) x[0] += T(0x1p-13);
    TILEWORK_NO_UNROLL
    for (int step = 0; step < chain_steps; step += unrolled_steps) {
      TILEWORK_UNROLL
      for (int unrolled = 0; unrolled < unrolled_steps; ++unrolled) {
        for (int lane = 0; lane < lanes; ++lane) x[lane] = next_in_chain(x[lane]);
      }
    }
    TILEWORK_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
      const T expected = ends[first + lane];
      if (x[lane] != expected) faults.add(iteration * lanes + lane, x[lane], expected);
      if (iteration == last) last_ends[lane] = x[lane];
    }
  }
};

template <class T>
T end_of_chain(int place) {
  T x = start_of_chain<T>(place);
  for (int step = 0; step < chain_steps; ++step) x = next_in_chain(x);
  return x;
}

template <class Exec, class T>
class PeakRate {
 public:
  PeakRate(const Exec& exec, const Case& c)
      : exec_(exec), last_((c.size - 1) / lanes), flipped_call_(call_to_flip(c)) {
    const auto ends = Kokkos::create_mirror_view(ends_);
    for (int place = 0; place < different_starts + lanes; ++place)
      ends(place) = end_of_chain<T>(place);
    Kokkos::deep_copy(ends_, ends);
  }

  void run() {
    ++call_;
    Kokkos::parallel_for(
        "tilework::bench::peak_rate", Kokkos::RangePolicy<Exec>(exec_, 0, last_ + 1),
        Chains<Exec, T>{ends_.data(), last_ends_.data(), last_, call_ == flipped_call_, faults_});
    faults_.require_none(exec_, "the end of chain", call_);
  }

  void reset() { spoil(last_ends_); }

  // Each call has checked itself. This shows that its kernel ran to the end.
  [[nodiscard]] std::string check() const {
    return check_each(last_ends_, [&](std::size_t lane) {
      return end_of_chain<T>(static_cast<int>(last_ % different_starts + lane));
    });
  }

 private:
  static constexpr int lanes = Chains<Exec, T>::lanes;

  Exec exec_;
  std::size_t last_;
  u64 flipped_call_;
  u64 call_ = 0;
  Array<Exec, T> ends_ = array<T>(exec_, different_starts + lanes);
  Array<Exec, T> last_ends_ = array<T>(exec_, lanes);
  FaultLog<Exec, T> faults_;
};

const auto peak_rate =
    Workload<PeakRate, f32, f64>("health.peak")
        .describe(
            {.summary = "The peak rate of arithmetic, in `size` chains of 4,096 multiply-adds",
             .axes = {Axis::count("2^20"), flip_axis()},
             .cost =
                 [](const Case& c) {
                   return Cost{.memory = c.element_bytes * different_starts * 2,
                               .flops = c.size * chain_steps * 2};
                 }})
        .ours("tilework", "x = fma(x, x, -1.9)", [](auto& p) { p.run(); });

}  // namespace
}  // namespace tilework::bench
