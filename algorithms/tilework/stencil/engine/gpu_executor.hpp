// Runs a stencil on a GPU: each team marches a tile through some planes.
#pragma once

#include <tilework/stencil/engine/gpu_ring.hpp>
#include <tilework/stencil/engine/plain_executor.hpp>
#include <tilework/vector/engine/gpu_executor.hpp>

namespace tilework::stencil::detail {

struct GpuTuning {
  /// The first whose rings fit is taken. Where none does, cells are computed one by one.
  GpuTile tiles[3];
  int most_shared_bytes;
  /// Fewer teams march further, and so read fewer planes twice.
  int teams_for_each_multiprocessor;
};

/// For each `GpuFamily`. Only NVIDIA's row is measured.
inline constexpr GpuTuning gpu_tunings[] = {
    {{{64, 256, 4, 2}, {32, 256, 2, 2}, {32, 256, 1, 1}}, 63 << 10, 16},
    {{{64, 256, 4, 1}, {32, 256, 2, 1}, {32, 256, 1, 1}}, 31 << 10, 16},
    {{{64, 256, 4, 1}, {32, 256, 2, 1}, {32, 256, 1, 1}}, 31 << 10, 16}};

template <GpuFamily Family, class Job>
struct TilingFor;

template <GpuFamily Family, class Op, class Outputs, class Reductions, class... Inputs>
struct TilingFor<Family, Job<Op, Outputs, Reductions, Inputs...>> {
  static constexpr GpuTuning tuning = gpu_tunings[static_cast<int>(Family)];
  static constexpr GpuTile tile = [] {
    for (const GpuTile& tried : tuning.tiles) {
      const std::size_t bytes =
          (... + (sizeof(Inputs::outside) *
                  cells_in_ring(tried, Inputs::radius, Op::is_star, sizeof(Inputs::outside))));
      if (bytes <= tuning.most_shared_bytes) return tried;
    }
    return GpuTile{};
  }();
};

/// Joins the partials of all threads as the vector engine does.
template <class Reductions>
class TeamTotals {
 public:
  template <class Exec>
  TeamTotals(Call<Exec>& call, const Reductions& totals, int teams) : engine_{totals, 0} {
    if constexpr (Reductions::count > 0) {
      engine_.partials = call.scratch().template take<typename Reductions::Partial>(teams);
      engine_.finished_teams = call.scratch().template kept<std::uint32_t>("tilework::ticket", 1);
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Team& team,
                                          const typename Reductions::Partial& partial) const {
    if constexpr (Reductions::count > 0) engine_.finish(team, engine_.unloaded_step, partial);
  }

 private:
  vec::GpuKernel<Reductions, 1> engine_;
};

template <class Walk, class Tiling, class Job>
struct MarchKernel;

template <class Walk, class Tiling, class Op, class Outputs, class Reductions, class... Inputs>
struct MarchKernel<Walk, Tiling, Job<Op, Outputs, Reductions, Inputs...>> {
  using Work = Job<Op, Outputs, Reductions, Inputs...>;
  using Partial = typename Work::Partial;
  using Rings = List<GpuRing<Tiling, Inputs, Op::is_star>...>;
  using Room = List<typename GpuRing<Tiling, Inputs, Op::is_star>::Memory...>;
  static constexpr int radius = Op::radius;
  static constexpr int columns = Tiling::tile.columns;
  static constexpr int rows = Tiling::tile.rows();
  static constexpr int rows_each = Tiling::tile.rows_each;
  static constexpr int ahead = Tiling::tile.planes_ahead;

  Work job;
  int first_column;
  int depth;
  parallel::Digits<3> tiles;
  TeamTotals<Reductions> totals;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    Partial partial = Work::identity();
    march(team, partial, std::make_integer_sequence<int, Work::input_count>{});
    totals.finish(team, partial);
  }

 private:
  template <class Team, int... Index>
  KOKKOS_FORCEINLINE_FUNCTION void march(const Team& team, Partial& partial,
                                         std::integer_sequence<int, Index...>) const {
    const Grid& grid = job.grid;
    const unsigned rank = team.rank;
    const auto tile = tiles(team.index);
    const Cell corner{first_column + tile.along[0] * columns,
                      grid.region.begin[1] + tile.along[1] * rows,
                      grid.region.begin[2] + tile.along[2] * depth};
    const int planes = lesser(depth, grid.region.end[2] - corner[2]) + 2 * radius;
    auto& room = team.template room<Room>();
    Rings rings{};
    (item<Index>(rings).prepare(item<Index>(job.inputs), grid, corner, rank, item<Index>(room)),
     ...);

    const int a = corner[0] + rank % columns;
    const int b = corner[1] + rank / columns * rows_each;
    const bool has_column = a >= grid.region.begin[0] && a < grid.region.end[0];
    const int own_rows = has_column ? grid.region.end[1] - b : 0;
    TILEWORK_NO_UNROLL
    for (int arrived = -ahead; arrived < planes; ++arrived) {
      if (arrived >= 0) {
        finish_batches_of_copies<ahead - 1>();
        team.barrier();
      }
      if (arrived + ahead < planes) {
        (fetch(item<Index>(rings), item<Index>(job.inputs), corner, arrived + ahead, rank), ...);
      }
      close_batch_of_copies();
      if (arrived < 0) continue;
      (item<Index>(rings).advance(arrived), ...);
      const int c = corner[2] + arrived - 2 * radius;
      if (c < corner[2] || own_rows <= 0) continue;
      typename Work::Result results[rows_each];
      TILEWORK_UNROLL
      for (int row = 0; row < rows_each; ++row) {
        results[row] = Work::template evaluate<Walk>(
            job.op, {a, b + lesser(row, own_rows - 1), c},
            typename GpuRing<Tiling, Inputs, Op::is_star>::Reader{item<Index>(rings), row}...);
      }
      TILEWORK_UNROLL
      for (int row = 0; row < rows_each; ++row) {
        if (row < own_rows) job.deliver(results[row], {a, b + row, c}, partial);
      }
    }
  }

  /// An input without a window lags, so that its newest plane is the one that is computed.
  template <class Ring, class In>
  KOKKOS_FORCEINLINE_FUNCTION void fetch(const Ring& ring, const In& input, const Cell& corner,
                                         int number, unsigned rank) const {
    if (number < 2 * (radius - In::radius)) return;
    ring.fetch(input, job.grid, corner[2] + number - 2 * radius + In::radius, number, rank);
  }
};

template <class Walk, class Tiling, class Exec, class Job>
void march_on_gpu(Call<Exec>& call, const Job& job, int teams_for_each_multiprocessor) {
  constexpr GpuTile tile = Tiling::tile;
  const Region& region = job.grid.region;
  // Tiles start where sectors do, if the rows allow it.
  const bool has_even_rows = job.inputs.head.stride[1] % 4 == 0;
  const int first_column = region.begin[0] - (has_even_rows ? region.begin[0] % 8 : 0);
  const int across = divide_up(region.end[0] - first_column, tile.columns);
  const int down = divide_up(region.extent(1), tile.rows());
  const int wanted = gpu_properties(call.exec()).multiprocessors * teams_for_each_multiprocessor;
  const int depth = greater(divide_up(region.extent(2), divide_up(wanted, across * down)),
                            4 * greater(Job::Op::radius, 1));
  const int counts[] = {across, down, divide_up(region.extent(2), depth)};
  const int teams = across * down * counts[2];
  const MarchKernel<Walk, Tiling, Job> kernel{
      job, first_column, depth, parallel::Digits<3>(counts), {call, job, teams}};
  launch_teams<tile.threads, any_residency>(call.exec(), call.label(), teams, kernel);
}

/// Small and thin regions would leave most of a tile's threads, or most multiprocessors, idle.
template <class Exec, class Job>
bool is_worth_marching(const Exec& exec, const Job& job) {
  const Region& region = job.grid.region;
  const Cell& extent = job.grid.extent;
  bool has_short_planes = true;
  for_each_number<Job::input_count>([&](auto i) {
    const auto& stride = item<i>(job.inputs).stride;
    has_short_planes &= extent[0] * stride[0] + extent[1] * stride[1] <= INT32_MAX;
  });
  return has_short_planes && region.extent(0) >= 24 && region.extent(1) >= 8 &&
         region.extent(2) >= 4 &&
         region.size() / 2048 >= std::size_t(gpu_properties(exec).multiprocessors);
}

/// The plain executor's step, with the reduction in the same kernel.
template <class Walk, class Job>
struct CellKernel {
  static constexpr int threads = 256;

  CellStep<Walk, Job> step;
  std::size_t count;
  TeamTotals<typename Job::Reductions> totals;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto partial = Job::identity();
    TILEWORK_NO_UNROLL
    for (std::size_t i = std::size_t(team.index) * threads + team.rank; i < count;
         i += std::size_t(team.count) * threads) {
      step.template run<1, 1>(i, partial);
    }
    totals.finish(team, partial);
  }
};

template <class Walk, class Exec, class Job>
void compute_cells_on_gpu(Call<Exec>& call, const Job& job) {
  using Kernel = CellKernel<Walk, Job>;
  const std::size_t count = job.grid.region.size();
  const std::size_t most = Job::has_result ? gpu_properties(call.exec()).multiprocessors * 16
                                           : most_teams<Exec>(Kernel::threads);
  const auto teams = int(std::clamp<std::size_t>(divide_up(count, Kernel::threads), 1, most));
  launch_teams<Kernel::threads, any_residency>(call.exec(), call.label(), teams,
                                               Kernel{{job}, count, {call, job, teams}});
}

template <class Walk, class Exec, class Job>
void run_on_gpu(Call<Exec>& call, const Job& unordered) {
  using Tiling = TilingFor<family_of<Exec>, Job>;
  const Job job = unordered.template walked<Walk>();
  if constexpr (Tiling::tile.threads != 0) {
    if (is_worth_marching(call.exec(), job)) {
      return march_on_gpu<Walk, Tiling>(call, job, Tiling::tuning.teams_for_each_multiprocessor);
    }
  }
  compute_cells_on_gpu<Walk>(call, job);
}

}  // namespace tilework::stencil::detail
