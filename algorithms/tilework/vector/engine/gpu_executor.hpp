// Runs vector statements on a GPU in one kernel, whose last team finishes the reductions.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/operands/call.hpp>
#include <tilework/vector/engine/steps.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace tilework::detail::vec {

struct GpuTuning {
  static constexpr int threads = 256;
  static constexpr int resident_teams = 4;
  static constexpr std::size_t longest_run = 16;

  /// What a thread reads of each array at once. Longer runs spread the cost of joining a team.
  std::size_t storing_run_bytes;
  std::size_t reducing_run_bytes;
  /// For each multiprocessor. More teams balance better, and leave more partials to join.
  int reducing_teams;
};

/// For each `GpuFamily`. Only NVIDIA's row is measured.
inline constexpr GpuTuning gpu_tunings[] = {{16, 64, 64}, {16, 64, 32}, {16, 64, 32}};

/// Joins the partials of a team in a fixed order. Only thread 0 gets the outcome.
template <class Step, class Team>
KOKKOS_FORCEINLINE_FUNCTION auto join_team(const Team& team, const Step& step,
                                           typename Step::Partial partial) {
  constexpr int width = Team::Warp::width;
  constexpr int warps = Team::size / width;
  struct Shared {
    typename Step::Partial of_warp[warps];
  };
  const auto warp = team.warp();
  TILEWORK_UNROLL
  for (int distance = width / 2; distance > 0; distance /= 2) {
    partial = step.join(partial, warp.shuffle(partial, warp.lane ^ distance));
  }
  auto& shared = team.template shared<Shared>();
  if (warp.lane == 0) shared.of_warp[team.warp_index()] = partial;
  team.barrier();
  if (team.rank == 0) {
    for (int other = 1; other < warps; ++other) partial = step.join(partial, shared.of_warp[other]);
  }
  return partial;
}

template <class Step, int Run>
struct GpuKernel {
  using Partial = typename Step::Partial;
  static constexpr std::size_t tile_length = GpuTuning::threads * Run;

  Step unloaded_step;
  std::size_t length;
  std::size_t whole_tiles = length / tile_length;
  /// Short tiles, of one element for each thread, follow the whole ones.
  std::size_t tiles = whole_tiles + divide_up(length % tile_length, GpuTuning::threads);
  Partial* partials = nullptr;
  std::uint32_t* finished_teams = nullptr;

  /// For elements that may be costly, and too few to keep all threads busy in whole tiles.
  void take_short_tiles_alone() {
    whole_tiles = 0;
    tiles = divide_up(length, GpuTuning::threads);
  }

  /// Returns the number of teams, and takes the memory through which they join their partials.
  template <class Exec>
  int plan_reduction(Call<Exec>& call, int teams_for_each_multiprocessor) {
    const std::size_t most =
        gpu_properties(call.exec()).multiprocessors * teams_for_each_multiprocessor;
    if (tiles > 1) prepare_to_join(call, most);
    return static_cast<int>(std::clamp<std::size_t>(tiles, 1, most));
  }

  template <class Exec>
  void prepare_to_join(Call<Exec>& call, std::size_t teams) {
    partials = call.scratch().template take<Partial>(teams);
    finished_teams = call.scratch().template kept<std::uint32_t>("tilework::ticket", 1);
  }

  // Neighbouring threads take neighbouring elements, which needs no alignment.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Step step = with_scalars_loaded(unloaded_step);
    Partial partial = step.identity();
    std::size_t tile = team.index;
    for (; tile < whole_tiles; tile += team.count) {
      step.template run<Run, Team::size>(tile * tile_length + team.rank, partial);
    }
    for (; tile < tiles; tile += team.count) {
      const std::size_t i =
          whole_tiles * tile_length + (tile - whole_tiles) * Team::size + team.rank;
      if (i < length) step.template run<1, Team::size>(i, partial);
    }
    if constexpr (Step::has_result) finish(team, step, partial);
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Team& team, const Step& step,
                                          Partial partial) const {
    struct Shared {
      bool is_last;
    };
    partial = join_team(team, step, partial);
    if (team.count > 1) {
      auto& shared = team.template shared<Shared>();
      if (team.rank == 0) {
        partials[team.index] = partial;
        Kokkos::memory_fence();
        shared.is_last = take_ticket(finished_teams, team.count) + 1 == unsigned(team.count);
      }
      team.barrier();
      if (!shared.is_last) return;
      Kokkos::memory_fence();
      partial = step.identity();
      for (int other = team.rank; other < team.count; other += Team::size) {
        partial = step.join(partial, partials[other]);
      }
      partial = join_team(team, step, partial);
    }
    if (team.rank == 0) step.finish(partial);
  }
};

template <class Exec, class Step>
void run_on_gpu(Call<Exec>& call, const Step& step) {
  using Tuning = GpuTuning;
  constexpr Tuning row = gpu_tunings[static_cast<int>(family_of<Exec>)];
  constexpr int threads = Tuning::threads;
  constexpr auto bytes = Step::has_result ? row.reducing_run_bytes : row.storing_run_bytes;
  constexpr int run =
      std::clamp<std::size_t>(std::bit_floor(bytes / Step::element_bytes), 1, Tuning::longest_run);
  GpuKernel<Step, run> kernel{step, call.length()};
  std::size_t teams = std::min(kernel.tiles, most_teams<Exec>(threads));
  if constexpr (Step::has_result) teams = kernel.plan_reduction(call, row.reducing_teams);
  launch_teams<threads, Tuning::resident_teams>(call.exec(), call.label(), int(teams), kernel);
}

}  // namespace tilework::detail::vec
