// Runs a scan job on a GPU in one pass: each team takes a tile, and looks back for its prefix.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/core/scratch.hpp>
#include <tilework/hardware/shared_memory.hpp>
#include <tilework/scan/gpu_slice.hpp>
#include <tilework/scan/look_back.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace tilework::detail::scan {

/// Larger elements do not fit a tile into shared memory, and take the plain executor.
inline constexpr std::size_t largest_gpu_element = 128;

/// The larger of a job's value and key.
template <class Job>
using Widest = std::conditional_t<(sizeof(typename Job::Key) > sizeof(typename Job::Value)),
                                  typename Job::Key, typename Job::Value>;

struct TileShape {
  int threads;
  int bytes_each;
  int resident;  ///< Tiles on one multiprocessor.
};

/// Measured on an H100, where speed follows the bytes that are in shared memory at once.
constexpr TileShape tile_shape(std::size_t element_bytes, bool has_flags) {
  if (element_bytes > 16) return {256, 128, 1};
  if (has_flags) return {384, 112, 4};
  if (element_bytes <= 2) return {128, 240, 6};
  if (element_bytes <= 4) return {128, 272, 6};
  return {256, 176, 4};
}

template <class T, bool HasFlags>
struct GpuTuning {
  static constexpr TileShape shape = tile_shape(sizeof(T), HasFlags);
  static constexpr int threads = shape.threads;
  /// Kokkos adds 8 bytes of shared memory for each thread, and the driver 1 KiB.
  static constexpr int resident =
      std::min(shape.resident,
               gpu::shared_bytes_per_multiprocessor / (threads * (shape.bytes_each + 12) + 1024));

  static constexpr int pack = pack_items<T>;
  static constexpr int packs =
      std::min<int>(shape.bytes_each / (pack * sizeof(T)), HasFlags ? 64 / pack : 64);
  /// An odd number of packs keeps lanes on different banks of shared memory.
  static constexpr int items = ((packs - 1) | 1) * pack;
  /// How many tiles before its turn a tile is fetched into the cache.
  static constexpr std::uint32_t ahead = (3 << 20) / (threads * items * sizeof(T));
};

template <class Job>
struct GpuScan {
  using Tuning = GpuTuning<Widest<Job>, Job::has_flags>;
  using State = typename Job::State;
  static constexpr int tile_items = Tuning::threads * Tuning::items;

  struct Shared {
    Widest<Job> slices[tile_items];
    State before;
    std::uint32_t tile;
  };

  Job job;
  Board<State> board;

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
      // Teams start nearly in order, so an index stands in for the ticket that is on its way.
      if (std::uint32_t(team.index) < Tuning::ahead) prefetch(team, team.index);
      prefetch(team, std::size_t{Tuning::ahead} + team.index);
      team.barrier();
      tile = shared.tile;
    }
    scan_tile(team, shared, tile);
  }

 private:
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void scan_tile(const Team& team, Shared& shared,
                                             std::uint32_t tile) const {
    const std::size_t first = std::size_t{tile} * tile_items;
    const int valid = job.size - first < tile_items ? int(job.size - first) : tile_items;
    constexpr int slice_items = Team::Warp::width * Tuning::items;
    const int offset = team.warp_index() * slice_items;
    GpuSlice<Job, typename Team::Warp, Tuning::items> slice{
        job, team.warp(), shared.slices + offset, first + offset,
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
        const auto found = look_back(team, board, tile, posted, job.rule);
        if (team.rank == 0) shared.before = found.value;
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
    if constexpr (Job::is_dense) {
      slice.store_dense();
    } else {
      slice.store_flagged(Job::Rule::count(before.value));
    }
  }

  /// Tiles then wait for the cache and not for memory, which stays busy while they look back.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(const Team& team, std::size_t tile) const {
    const std::size_t begin = tile * tile_items;
    const std::size_t end = begin + tile_items < job.size ? begin + tile_items : job.size;
    const Bytes bytes =
        Job::has_keys ? memory_of(job.flags, begin, end) : memory_of(job.source, begin, end);
    for (int at = team.rank * 128; at < int(bytes.size); at += Team::size * 128) {
      prefetch_line(bytes.data + at);
    }
  }
};

template <class Exec, class Job>
void run_on_gpu(const Exec& exec, const char* label, const Job& job) {
  using Tuning = typename GpuScan<Job>::Tuning;
  const std::size_t tiles = job.size == 0 ? 1 : divide_up(job.size, GpuScan<Job>::tile_items);
  if (tiles >> 31 != 0) throw std::length_error("tilework: a scan's input is too long for a GPU");
  GpuScan<Job> kernel{job, {{}, static_cast<std::uint32_t>(tiles)}};
  const auto launch = [&] {
    launch_teams<Tuning::threads, Tuning::resident>(exec, label, static_cast<int>(tiles), kernel);
  };
  if (tiles == 1) return launch();
  Scratch scratch(exec);
  kernel.board.memory =
      scratch.get_with_epoch("tilework::scan::board", kernel.board.words_for(tiles));
  launch();
}

}  // namespace tilework::detail::scan
