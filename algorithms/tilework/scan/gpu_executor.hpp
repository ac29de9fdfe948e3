// Runs a scan job on a GPU in one pass: each team takes a tile, and looks back for its prefix.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/core/launch.hpp>
#include <tilework/core/operators.hpp>
#include <tilework/core/scratch.hpp>
#ifndef STORE_USE
#define STORE_USE Use::once
#endif
#ifdef __CUDA_ARCH__
#define NAP(n) (n ? __nanosleep(n) : void())
#else
#define NAP(n) (void)n
#endif
#include <tilework/scan/gpu_slice.hpp>
#include <tilework/scan/look_back.hpp>

#include <cstddef>
#include <cstdint>

namespace tilework::detail::scan {

/// Larger elements do not fit a tile into shared memory, and take the plain executor.
inline constexpr std::size_t largest_gpu_element = 128;

/// Measured on an H100. An odd number of packs keeps lanes on different banks of shared memory.
template <class T, bool HasFlags, int Threads = 256, int Packs = 7, int Resident = 5>
struct GpuTuning {
  static constexpr int threads = Threads;
  static constexpr int resident = sizeof(T) <= 16 ? Resident : 1;
  static constexpr int pack = pack_items<T>;
  static constexpr int fitting = Packs * 16 / (pack * sizeof(T));
  static constexpr int packs = HasFlags && fitting * pack > 31 ? 31 / pack : fitting;
  static constexpr int items = (packs < 1 ? 1 : (packs - 1) | 1) * pack;
};
inline int tune_ahead = 128;
inline int tune_nap = 0;

template <class Job, class Tuning>
struct GpuScan {
  using Value = typename Job::Value;
  using State = typename Job::State;
  static constexpr int tile_items = Tuning::threads * Tuning::items;

  struct Shared {
    Value values[tile_items];
    State before;
    std::uint32_t tile;
  };

  Job job;
  Board<State> board;
  std::uint32_t ahead;  ///< How many tiles before its turn a tile is fetched into the cache.
  int nap;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    if (job.size == 0) {
      if (team.rank == 0) job.finish(job.rule.start().value);
      return;
    }
    auto& shared = team.template shared<Shared>();
    std::uint32_t tile = 0;
    if (board.tiles > 1) {
      if (team.rank == 0) shared.tile = board.next_tile();
      if (std::uint32_t(team.index) < ahead || ahead == 0) prefetch(team, team.index);
      if (ahead != 0) prefetch(team, std::size_t{ahead} + team.index);
      team.barrier();
      tile = shared.tile;
    }

    const std::size_t first = std::size_t{tile} * tile_items;
    const int valid = job.size - first < tile_items ? int(job.size - first) : tile_items;
    constexpr int slice_items = Team::Warp::width * Tuning::items;
    const int offset = team.warp_index() * slice_items;
    GpuSlice<Job, typename Team::Warp, Tuning::items> slice{
        job, team.warp(), shared.values + offset, first + offset,
        valid - offset < slice_items ? valid - offset : slice_items};
    State own = blank<State>();
    if (slice.valid > 0) {
      slice.load();
      own = slice.reduce();
    }

    const int threads = divide_up(valid, Tuning::items);
    const auto in_tile = team_prefix<Tuning::threads>(team, own, job.rule, threads);
    Maybe<State> before = job.rule.start();
    if (board.tiles > 1) {
      if (team.warp_index() == 0) {
        const State posted = tile == 0 ? before.then(in_tile.total, job.rule) : in_tile.total;
        const auto found = look_back(team, board, tile, posted, job.rule, nap);
        if (team.rank == 0 && tile != 0) shared.before = found.value;
      }
      team.barrier();
      if (tile != 0) before = {shared.before, true};
    }
    if (slice.valid <= 0) return;

    State last = before.then(in_tile.total, job.rule);
    if (in_tile.before.exists && team.rank < threads) {
      before = {before.then(in_tile.before.value, job.rule), true};
    }
    if constexpr (Job::Rule::changes_values) last = slice.scan(before);
    if (tile == board.tiles - 1 && team.rank == threads - 1) job.finish(last);
    slice.store(Job::is_dense ? 0 : slice.warp.shuffle(Job::Rule::count(before.value), 0));
  }

  /// Tiles then wait for the cache and not for memory, which stays busy while they look back.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(const Team& team, std::size_t tile) const {
    const std::size_t begin = tile * tile_items;
    const std::size_t end = begin + tile_items < job.size ? begin + tile_items : job.size;
    const auto fetch = [&](const Bytes& bytes) {
      for (int at = team.rank * 128; at < int(bytes.size); at += Team::size * 128) {
        prefetch_line(bytes.data + at);
      }
    };
    fetch(memory_of(job.source, begin, end));
    fetch(memory_of(job.flags, begin, end));
  }
};

template <class Exec, class Job, class Tuning = GpuTuning<typename Job::Value, Job::has_flags>>
void run_on_gpu(const Exec& exec, const char* label, const Job& job) {
  using Kernel = GpuScan<Job, Tuning>;
  const std::size_t tiles = job.size == 0 ? 1 : divide_up(job.size, Kernel::tile_items);
  if (tiles >> 31 != 0) refuse(label + sizeof("tilework:"), "the input needs more than 2^31 tiles");
  Kernel kernel{job, {{}, static_cast<std::uint32_t>(tiles)}, std::uint32_t(tune_ahead), tune_nap};
  const auto launch = [&] {
    launch_teams<Tuning::threads, Tuning::resident>(exec, label, static_cast<int>(tiles), kernel);
  };
  if (tiles == 1) return launch();
  Scratch scratch(exec);
  kernel.board.memory = scratch.get_with_epoch("tilework::scan::board", kernel.board.words_for(tiles));
  launch();
}

}  // namespace tilework::detail::scan
