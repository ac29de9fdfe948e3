// Runs a stencil on a GPU: by marching tiles, or for small and thin regions cell by cell.
#pragma once

#include <tilework/stencil/engine/gpu/march.hpp>
#include <tilework/stencil/engine/plain_executor.hpp>

namespace tilework::stencil::detail {

/// The plain executor's step, with the reduction in the same kernel.
template <class Walk, class Job>
struct CellKernel {
  static constexpr int threads = 256;
  /// A thread that takes several cells has more loads on their way.
  static constexpr int longest_run = Job::Op::radius > 1 ? 1 : Job::Op::is_star ? 4 : 2;

  CellStep<Walk, Job> step;
  std::size_t count;
  int run;
  TeamTotals<typename Job::Reductions> totals;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto partial = Job::identity();
    TILEWORK_NO_UNROLL
    for (std::size_t first = std::size_t(team.index) * run * threads + team.rank; first < count;
         first += std::size_t(team.count) * run * threads) {
      if constexpr (longest_run > 1) {
        const bool is_whole = run > 1 && first + (longest_run - 1) * threads < count;
        if (is_whole && step.template run_if_inner<longest_run, threads>(first, partial)) continue;
      }
      const std::size_t end = lesser(first + run * threads, count);
      TILEWORK_NO_UNROLL
      for (std::size_t i = first; i < end; i += threads) step.template run<1, 1>(i, partial);
    }
    totals.finish(team, partial);
  }
};

template <class Walk, class Exec, class Job>
void compute_cells_on_gpu(Call<Exec>& call, const Job& job) {
  using Kernel = CellKernel<Walk, Job>;
  const std::size_t count = job.grid.region.size();
  const std::size_t multiprocessors = gpu_properties(call.exec()).multiprocessors;
  const int run = count > multiprocessors * 1024 ? Kernel::longest_run : 1;
  const std::size_t most =
      Job::has_result ? multiprocessors * 16 : most_teams<Exec>(Kernel::threads);
  const auto teams = int(std::clamp<std::size_t>(divide_up(count, run * Kernel::threads), 1, most));
  launch_teams<Kernel::threads, any_residency>(call.exec(), call.label(), teams,
                                               Kernel{{job}, count, run, {call, job, teams}});
}

/// Small and thin regions would leave most of a tile's threads, or most multiprocessors, idle.
template <class Exec, class Job>
bool is_worth_marching(const Exec& exec, const Job& job, const GpuTile& tile) {
  const Region& region = job.grid.region;
  const Cell& extent = job.grid.extent;
  bool has_short_planes = true;  // A ring counts within a plane in 32 bits.
  for_each_number<Job::input_count>([&](auto i) {
    const auto& stride = item<i>(job.inputs).stride;
    has_short_planes &= extent[0] * stride[0] + extent[1] * stride[1] <= INT32_MAX;
  });
  const int used = lesser(region.extent(0), tile.columns) * lesser(region.extent(1), tile.rows());
  const std::size_t least_cells = std::size_t(gpu_properties(exec).multiprocessors) * 8192;
  return has_short_planes && 3 * used >= tile.columns * tile.rows() && region.extent(2) >= 4 &&
         region.size() >= least_cells;
}

template <class Walk, class Exec, class Job>
void run_on_gpu(Call<Exec>& call, const Job& unordered) {
  using Tiling = TilingFor<family_of<Exec>, shared_bytes_of<Exec>, Job>;
  const Job job = unordered.template walked<Walk>();
  if constexpr (Tiling::tile.threads != 0) {
    if (is_worth_marching(call.exec(), job, Tiling::tile)) {
      return march_on_gpu<Walk, Tiling>(call, job, longest_march<typename Job::Op>);
    }
  }
  compute_cells_on_gpu<Walk>(call, job);
}

}  // namespace tilework::stencil::detail
