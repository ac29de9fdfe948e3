// Tallies regions with a thread for each piece of a column: on GPUs, whose teams gather their
// tallies in shared memory first, and on the plain executor.
#pragma once

#include <tilework/hardware/atomics.hpp>
#include <tilework/image/engine/plain_executor.hpp>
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

template <class Job>
struct TallyPiece {
  Job job;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int piece) const {
    tally_piece(job, x, piece * piece_rows, [&](std::uint32_t region, const auto& tally) {
      add_atomically(job.tallies[region], tally);
    });
  }
};

/// A team's tallies. A slot goes to the first region that asks for it. Sums are kept in halves,
/// since shared memory adds only 32 bits at once.
template <class Tally, int Slots>
struct SharedTallies {
  std::uint32_t label[Slots];
  std::uint32_t low[Tally::sums][Slots];
  std::uint32_t high[Tally::sums][Slots];
  std::uint32_t most[Tally::maxima][Slots];

  KOKKOS_FORCEINLINE_FUNCTION void clear(int slot) {
    label[slot] = 0;
    for (int i = 0; i < Tally::sums; ++i) low[i][slot] = high[i][slot] = 0;
    for (int i = 0; i < Tally::maxima; ++i) most[i][slot] = 0;
  }

  /// Returns whether the region has a slot.
  KOKKOS_FORCEINLINE_FUNCTION bool add(std::uint32_t region, const Tally& more) {
    const int slot = region % Slots;
    const std::uint32_t owner = replace_relaxed(label[slot], 0, region + 1);
    if (owner != 0 && owner != region + 1) return false;
    TILEWORK_UNROLL
    for (int i = 0; i < Tally::sums; ++i) {
      const std::uint32_t before = add_relaxed(low[i][slot], std::uint32_t(more.sum[i]));
      const auto upper = std::uint32_t((more.sum[i] + before) >> 32);
      if (upper != 0) add_relaxed(high[i][slot], upper);
    }
    TILEWORK_UNROLL
    for (int i = 0; i < Tally::maxima; ++i) raise_relaxed(most[i][slot], more.most[i]);
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION Tally at(int slot) const {
    Tally tally;
    TILEWORK_UNROLL
    for (int i = 0; i < Tally::sums; ++i)
      tally.sum[i] = std::uint64_t{high[i][slot]} << 32 | low[i][slot];
    TILEWORK_UNROLL
    for (int i = 0; i < Tally::maxima; ++i) tally.most[i] = most[i][slot];
    return tally;
  }
};

template <class Job>
struct TallyTile {
  static constexpr int threads = 256;

  Job job;
  int across = divide_up(job.labels.width, threads);

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    using Tally = typename Job::Tally;
    auto& shared = team.template shared<SharedTallies<Tally, threads>>();
    shared.clear(team.rank);
    team.barrier();
    const int x = team.index % across * threads + team.rank;
    if (x < job.labels.width) {
      tally_piece(job, x, team.index / across * piece_rows,
                  [&](std::uint32_t region, const Tally& tally) {
                    if (!shared.add(region, tally)) add_atomically(job.tallies[region], tally);
                  });
    }
    team.barrier();
    const std::uint32_t label = shared.label[team.rank];
    if (label != 0) add_atomically(job.tallies[label - 1], shared.at(team.rank));
  }
};

template <Executor Kind, class Exec, class Job>
void tally_columns(const Exec& exec, const char* label, const Job& job) {
  const int pieces = divide_up(job.labels.height, piece_rows);
  if constexpr (Kind == Executor::gpu) {
    const TallyTile<Job> kernel{job};
    launch_teams<TallyTile<Job>::threads>(exec, label, kernel.across * pieces, kernel);
  } else {
    for_each_pixel(exec, label, job.labels.width, pieces, TallyPiece<Job>{job});
  }
}

}  // namespace tilework::image::detail
