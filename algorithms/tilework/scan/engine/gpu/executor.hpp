// Runs a scan job on a GPU in one pass: each team takes a tile, and looks back for its prefix.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/operands/call.hpp>
#include <tilework/scan/engine/gpu/look_back.hpp>
#include <tilework/scan/engine/gpu/slice.hpp>
#include <tilework/scan/engine/gpu/tuning.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace tilework::detail::scan {

template <GpuFamily Family, class Job, class Tile = GpuTuning<Family, Widest<Job>, Job::kind>>
struct GpuScan {
  using Tuning = Tile;
  using State = typename Job::State;
  using Value = typename Job::Value;
  using Key = typename Job::Key;
  static constexpr int tile_items = Tuning::threads * Tuning::items;

  struct Shared {
    alignas(sector_bytes) alignas(Widest<Job>) Widest<Job> slices[tile_items];
    alignas(sector_bytes) alignas(Key) Key keys[holds_keys<Job> ? tile_items : 1];
    State before;
    std::uint32_t tile;
  };

  /// The driver and the prefix of a team add up to 1.5 KiB.
  static constexpr int resident = std::clamp<int>(
      shared_bytes_per_multiprocessor / (sizeof(Shared) + 1536), 1,
      std::min(Tuning::shape.resident, threads_per_multiprocessor / Tuning::threads));

  Job unloaded_job;
  TileStates<State> states;
  int skew = 0;  ///< What the first tile lacks, so that the others' values start at a cache line.

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Job job = with_scalars_loaded(unloaded_job);
    if (job.size == 0) {
      if (team.rank == 0) job.finish(job.rule.start().value);
      return;
    }
    auto& shared = team.template shared<Shared>();
    std::uint32_t tile = team.index;
    if (states.tiles > 1) prefetch(team, std::size_t{Tuning::ahead} + tile);
    if (!Tuning::teams_start_in_order && states.tiles > 1) {
      if (team.rank == 0) shared.tile = states.next_tile();
      team.barrier();
      tile = shared.tile;
    }
    scan_tile(team, job, shared, tile);
  }

 private:
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void scan_tile(const Team& team, const Job& job, Shared& shared,
                                             std::uint32_t tile) const {
    const std::size_t first = tile == 0 ? 0 : std::size_t{tile} * tile_items - skew;
    const int most = tile == 0 ? tile_items - skew : tile_items;
    const int valid = job.size - first < std::size_t(most) ? int(job.size - first) : most;
    constexpr int slice_items = Team::Warp::width * Tuning::items;
    const int offset = team.warp_index() * slice_items;
    void* memory = shared.slices + offset;
    GpuSlice<Job, typename Team::Warp, Tuning::items> slice{
        job,
        team.warp(),
        static_cast<Value*>(memory),
        holds_keys<Job> ? shared.keys + offset : static_cast<Key*>(memory),
        first + offset,
        valid - offset < slice_items ? valid - offset : slice_items};
    State own = blank<State>();
    if (slice.valid > 0) {
      slice.load();
      own = slice.reduce();
    }

    const int threads = divide_up(valid, Tuning::items);
    const auto in_tile = team_prefix<Tuning::threads>(team, own, job.rule, threads);
    Maybe<State> before = job.rule.start();
    const State posted = tile == 0 ? before.then(in_tile.total, job.rule) : in_tile.total;
    if (states.tiles > 1 && team.rank == 0) states.post(tile, posted, Status::aggregate);
    if constexpr (!Job::is_dense) {
      if (slice.valid > 0) slice.compact();
    }
    if (states.tiles > 1) {
      if (team.warp_index() == 0) {
        const auto found = look_back(team, states, tile, posted, job.rule);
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
    if constexpr (Job::is_dense) {
      const State after = slice.scan(before);
      if (!Job::has_flags) last = after;
      slice.store_dense();
    } else {
      slice.store_compacted(before);
    }
    if (tile == states.tiles - 1 && team.rank == threads - 1) job.finish(last);
  }

  /// Tiles then wait for the cache and not for memory, which stays busy while they look back.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(const Team& team, std::size_t tile) const {
    const Job& job = unloaded_job;
    const std::size_t begin = tile * tile_items;
    if (begin >= job.size) return;
    const int count = job.size - begin < tile_items ? int(job.size - begin) : tile_items;
    const auto fetch = [&](const auto* data) {
      const auto* bytes = reinterpret_cast<const char*>(data + begin);
      for (int at = team.rank * 128; at < count * int{sizeof(*data)}; at += Team::size * 128) {
        prefetch_line(bytes + at);
      }
    };
    if constexpr (Job::has_keys) for_each_packed(job.flags.keys, fetch);
    if (!Job::flags_first_key || holds_keys<Job>) for_each_packed(job.source, fetch);
  }
};

template <class State, class Exec>
TileStates<State> states_for(Call<Exec>& call, std::size_t tiles) {
  TileStates<State> states{{}, static_cast<std::uint32_t>(tiles)};
  if (tiles > 1) {
    states.memory =
        call.scratch().with_epoch("tilework::scan::tile_states", states.words_for(tiles));
  }
  return states;
}

template <class Kernel, class Exec, class Job>
void launch_tiles(Call<Exec>& call, const Job& job) {
  constexpr int tile_items = Kernel::tile_items;
  using Value = typename Job::Value;
  const auto address = reinterpret_cast<std::uintptr_t>(packed_as<Value>(job.source));
  const int skew = job.size > tile_items ? static_cast<int>(address % 128 / sizeof(Value)) : 0;
  const std::size_t tiles = job.size == 0 ? 1 : divide_up(job.size + skew, tile_items);
  if (tiles > most_teams<Exec>(Kernel::Tuning::threads)) {
    throw std::length_error("tilework: a scan's input is too long for a GPU");
  }
  const Kernel kernel{job, states_for<typename Job::State>(call, tiles), skew};
  launch_teams<Kernel::Tuning::threads, Kernel::resident>(call.exec(), call.label(),
                                                          static_cast<int>(tiles), kernel);
}

template <class Exec, class Job>
void run_on_gpu(Call<Exec>& call, const Job& job) {
  constexpr GpuFamily family = family_of<Exec>;
  if constexpr (Job::kind == Kind::prefix && !InMemory<decltype(job.source)>) {
    using Short = FunctorTile<family, GpuScan<family, Job>::Tuning::threads, 1>;
    if (job.size < least_for_long_tiles)
      return launch_tiles<GpuScan<family, Job, Short>>(call, job);
  }
  launch_tiles<GpuScan<family, Job>>(call, job);
}

}  // namespace tilework::detail::scan
