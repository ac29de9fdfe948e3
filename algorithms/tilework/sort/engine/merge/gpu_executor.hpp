// Runs a merge sort on a GPU: a team sorts a tile in shared memory, and then makes a tile of each
// pass there.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/sort/engine/merge/gpu_tile.hpp>

#include <algorithm>
#include <cstddef>
#include <stdexcept>

namespace tilework::detail::sorting::merging {

/// Larger keys do not fit a tile into registers and shared memory, and take the plain executor.
inline constexpr std::size_t largest_gpu_key = 64;

struct MergeShape {
  int threads;      ///< Of a team that merges.
  int first_level;  ///< A team that sorts has 2^first_level times as many.
  int items;        ///< Of a thread.
  int resident;     ///< Teams that merge on one multiprocessor.
  /// With more tiles than this, a kernel of its own finds the splits of a pass.
  std::size_t most_searching_tiles;
};

/// NVIDIA's row was measured on an H200. AMD's is not measured: it keeps a tile within 32 KiB.
constexpr MergeShape merge_shape(GpuFamily family, int pair_bytes) {
  const auto odd_items = [&](int bytes) { return (std::clamp(bytes / pair_bytes, 1, 17) - 1) | 1; };
  if (family != GpuFamily::nvidia) return {256, 0, odd_items(64), 2, 512};
  if (pair_bytes > 8) return {128, 1, odd_items(144), 8, 8192};
  return {128, 2, odd_items(88), pair_bytes > 4 ? 8 : 12, 8192};
}

/// Finds an index as `Bisection` does, with as many probes at a time as the warp has lanes.
template <class Warp>
struct WarpSearch {
  Warp warp;

  template <class Predicate>
  KOKKOS_FORCEINLINE_FUNCTION std::size_t operator()(std::size_t low, std::size_t high,
                                                     const Predicate& holds) const {
    while (low < high) {
      const std::size_t stride = divide_up(high - low, Warp::width);
      const std::size_t probe = low + (warp.lane + 1) * stride - 1;
      low += count_bits(warp.ballot(probe < high && holds(probe))) * stride;
      high = lesser(high, low + stride - 1);
    }
    return low;
  }
};

/// Searches first in steps of a tile. All searches of a pass then begin with the same few keys,
/// which stay in the cache.
template <std::size_t Tile, class Search>
struct CoarseFirst {
  Search search;

  template <class Predicate>
  KOKKOS_FORCEINLINE_FUNCTION std::size_t operator()(std::size_t low, std::size_t high,
                                                     const Predicate& holds) const {
    const auto holds_throughout = [&](std::size_t tile) {
      return holds(low + (tile + 1) * Tile - 1);
    };
    const std::size_t start =
        low + Tile * search(std::size_t{0}, (high - low) / Tile, holds_throughout);
    return search(start, lesser(high, start + Tile - 1), holds);
  }
};

template <class Job, int Threads, int Items>
struct SortTiles {
  using Tile = MergeTile<Job, Threads, Items>;

  MergePass<Job> pass;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const std::size_t start = std::size_t(team.index) * Tile::capacity;
    const auto size = static_cast<int>(lesser<std::size_t>(pass.job.size - start, Tile::capacity));
    Tile tile(pass.job, team.template shared<typename Tile::Shared>(), team.rank, size);
    tile.load({start, start, start, start + size});
    team.barrier();
    tile.take_sorted();
    tile.put();
    TILEWORK_NO_UNROLL
    for (int threads = 1; threads * Items < size; threads *= 2) {
      const auto wait_for_merge = [&] {
        if (2 * threads <= Team::Warp::width) return team.warp().barrier();
        team.barrier();
      };
      wait_for_merge();
      tile.take_merged(Runs<int>::at((team.rank & -2 * threads) * Items, threads * Items, size));
      wait_for_merge();
      tile.put();
    }
    team.barrier();
    tile.store(pass.to, start);
  }
};

/// Finds the split at the end of each tile.
template <class Job, std::size_t Tile>
struct FindSplits {
  MergePass<Job> pass;
  std::size_t* splits;

  KOKKOS_FUNCTION void operator()(std::size_t tile) const {
    splits[tile] = pass.split(tile, pass.piece(tile).end, CoarseFirst<Tile, Bisection>{});
  }
};

template <class Job, int Threads, int Items>
struct MergeTiles {
  using Tile = MergeTile<Job, Threads, Items>;

  MergePass<Job> pass;
  const std::size_t* splits;  ///< Null if each team finds its own.

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto& shared = team.template shared<typename Tile::Shared>();
    const auto runs = sources(team, shared.splits);
    const auto size = static_cast<int>(runs.size());
    const auto from_left = static_cast<int>(runs.left_size());
    Tile tile(pass.job, shared, team.rank, size);
    tile.load(runs);
    if (from_left != 0 && from_left != size) {
      team.barrier();
      tile.take_merged({0, from_left, from_left, size});
      team.barrier();
      tile.put();
      team.barrier();
    }
    tile.store(pass.to, pass.piece(team.index).begin);
  }

 private:
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Runs<std::size_t> sources(const Team& team,
                                                        std::size_t (&found)[2]) const {
    const std::size_t tile = team.index;
    const Range own = pass.piece(tile);
    if (splits != nullptr) {
      const bool is_first = own.begin == pass.runs_of(tile).left;
      return pass.sources(tile, is_first ? 0 : splits[tile - 1], splits[tile]);
    }
    if (const int end = team.warp_index(); end < 2) {
      const CoarseFirst<Tile::capacity, WarpSearch<typename Team::Warp>> search{{team.warp()}};
      const std::size_t split = pass.split(tile, end == 0 ? own.begin : own.end, search);
      if (team.warp().lane == 0) found[end] = split;
    }
    team.barrier();
    return pass.sources(tile, found[0], found[1]);
  }
};

template <MergeShape Shape, class Exec, class Job>
void sort_in_tiles(const Exec& exec, const char* label, Scratch<Exec>& scratch, const Job& job) {
  using Pass = MergePass<Job>;
  constexpr int threads = Shape.threads;
  constexpr int items = Shape.items;
  constexpr int sorting_threads = threads << Shape.first_level;
  constexpr std::size_t tile_size = threads * items;
  const std::size_t tiles = divide_up(job.size, tile_size);
  if (tiles > most_teams<Exec>(sorting_threads)) {
    throw std::length_error("tilework: a sort's input is too long for a GPU");
  }
  const auto first_runs = static_cast<int>(divide_up(job.size, tile_size << Shape.first_level));
  const auto spare = first_runs > 1 ? take_spare(scratch, job) : job.data;
  auto* splits =
      tiles > Shape.most_searching_tiles ? scratch.template take<std::size_t>(tiles) : nullptr;
  run_passes(
      Pass{job, job.data, tile_size, Shape.first_level}, spare,
      [&](const Pass& pass, const typename Pass::Data&) {
        launch_teams<sorting_threads, (Shape.resident >> Shape.first_level)>(
            exec, label, first_runs, SortTiles<Job, sorting_threads, items>{pass});
      },
      [&](const Pass& pass) {
        if (splits != nullptr) {
          for_each_index(exec, label, tiles, FindSplits<Job, tile_size>{pass, splits});
        }
        launch_teams<threads, Shape.resident>(exec, label, static_cast<int>(tiles),
                                              MergeTiles<Job, threads, items>{pass, splits});
      });
}

template <class Exec, class Job>
void run_on_gpu(const Exec& exec, const char* label, Scratch<Exec>& scratch, const Job& job) {
  constexpr int pair_bytes =
      sizeof(typename Job::Key) + (Job::has_values ? sizeof(typename Job::Value) : 0);
  sort_in_tiles<merge_shape(family_of<Exec>, pair_bytes)>(exec, label, scratch, job);
}

}  // namespace tilework::detail::sorting::merging
