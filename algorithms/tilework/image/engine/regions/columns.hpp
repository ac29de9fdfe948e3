// Tallies a piece of a column, which is the work of a thread on the plain and GPU executors.
#pragma once

#include <tilework/hardware/atomics.hpp>
#include <tilework/image/engine/regions/tally.hpp>

namespace tilework::image::detail {

inline constexpr int piece_rows = 32;

/// Calls `take(region, tally)` for the regions in a piece of a column, once for each stretch that
/// no other region interrupts.
template <class Job, class Take>
KOKKOS_FORCEINLINE_FUNCTION void tally_piece(const Job& job, int x, int top, const Take& take) {
  using Label = typename decltype(job.labels)::Scalar;
  const int rows = lesser(job.labels.height - top, int{piece_rows});
  std::uint32_t starts = 0;
  std::uint32_t changes = 0;
  Label above = 0;
  TILEWORK_UNROLL
  for (int i = 0; i < piece_rows; ++i) {
    const Label label = i < rows ? job.labels.at(x, top + i) : Label{0};
    changes |= std::uint32_t{label != above} << i;
    starts |= std::uint32_t{label != above && job.is_region(label)} << i;
    above = label;
  }
  const auto next_region = [&]() -> std::uint32_t {
    return starts == 0 ? job.count : job.labels.at(x, top + lowest_bit(starts)) - 1;
  };
  for (std::uint32_t next = next_region(); starts != 0;) {
    const std::uint32_t region = next;
    std::uint32_t pixels = 0;
    do {
      const std::uint32_t first = starts & (0 - starts);
      const std::uint32_t later = changes & (0 - first) & ~first;
      pixels |= (later & (0 - later)) - first;
      starts ^= first;
      next = next_region();
    } while (next == region);
    take(region, job.rule(region, Piece<true>{x, top, pixels}));
  }
}

template <class Tally>
KOKKOS_FORCEINLINE_FUNCTION void add_atomically(Tally& total, const Tally& more) {
  TILEWORK_UNROLL
  for (int i = 0; i < Tally::sums; ++i) Kokkos::atomic_add(&total.sum[i], more.sum[i]);
  TILEWORK_UNROLL
  for (int i = 0; i < Tally::maxima; ++i) raise_relaxed(total.most[i], more.most[i]);
}

}  // namespace tilework::image::detail
