// The histogram of a vector, and a Kokkos loop with atomics as a peer.
#include "histogram.hpp"

#include <tilework/vector/histogram.hpp>

#include <limits>
#include <stdexcept>

namespace tilework::bench::vectors {
namespace {

template <class T>
struct CountAtomically {
  const T* values;
  u32* counts;
  T high;
  float bins_per_unit;

  KOKKOS_INLINE_FUNCTION void operator()(std::size_t i) const {
    const T value = values[i];
    if (value < 0 || value >= high) return;
    Kokkos::atomic_add(&counts[static_cast<int>(static_cast<float>(value) * bins_per_unit)], 1U);
  }
};

template <class Exec, class T>
void count_atomically(Histogram<Exec, T>& p) {
  Kokkos::deep_copy(p.exec, p.counts, 0);
  Kokkos::parallel_for(
      "loop", Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::size_t>>(p.exec, 0, p.c.size),
      CountAtomically<T>{p.values.data(), p.counts.data(), T(p.high), 1.0F / p.bin_width});
}

const auto histogram_workload =
    HistogramWorkload("vector.histogram")
        .describe({.summary = "Counts uniform random numbers in `bins` equal bins",
                   .axes = {Axis::count(), Axis::integer("bins", 256, 1, 1 << 18)},
                   .cost =
                       [](const Case& c) {
                         if (c.size > std::numeric_limits<u32>::max()) {
                           throw std::invalid_argument(
                               "the counts are u32, so the size must be below 2^32");
                         }
                         const std::size_t bytes =
                             c.array_bytes() + c.integer("bins") * sizeof(u32);
                         return Cost{bytes, bytes};
                       }})
        .ours("tilework", "histogram(exec, x, counts, 0, high)",
              [](auto& p) { tilework::histogram(p.exec, p.values, p.counts, 0, p.high); })
        .peer("kokkos_loop", "deep_copy(counts, 0); parallel_for: atomic_add(&counts(bin), 1)",
              [](auto& p) { count_atomically(p); });

}  // namespace
}  // namespace tilework::bench::vectors
