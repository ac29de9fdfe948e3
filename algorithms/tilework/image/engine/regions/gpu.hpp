// Tallies regions on GPUs, whose teams gather the pieces of a tile in shared memory first.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/image/engine/regions/columns.hpp>

namespace tilework::image::detail {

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

template <class Exec, class Job>
void tally_on_gpu(const Exec& exec, const char* label, const Job& job) {
  const TallyTile<Job> kernel{job};
  const int teams = kernel.across * divide_up(job.labels.height, piece_rows);
  launch_teams<TallyTile<Job>::threads>(exec, label, teams, kernel);
}

}  // namespace tilework::image::detail
