// Runs a stencil on a GPU: by marching tiles, or for small and thin regions straight from memory.
#pragma once

#include <tilework/stencil/engine/gpu/march.hpp>
#include <tilework/stencil/engine/plain_executor.hpp>

namespace tilework::stencil::detail {

/// A team takes a block of any shape, and a thread a short line in it along the slowest axis.
template <class Walk, class Job>
struct BlockKernel {
  static constexpr int threads = 256;
  static constexpr int longest_line = Job::Op::radius > 1 ? 4 : 2;

  DirectJob<Walk, Job> job;
  Cell block;
  int planes_each;  ///< `longest_line`, or 1.
  parallel::Digits<3> blocks;
  parallel::Digits<3> places;
  TeamTotals<typename Job::Reductions> totals;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Region& region = job.grid.region;
    auto partial = Job::identity();
    const auto own = blocks(team.index);
    const auto place = places(team.rank);
    const int plane = place.along[2] * planes_each;
    const int first_a = region.begin[0] + own.along[0] * block[0];
    const int a = first_a + place.along[0];
    const int b = region.begin[1] + own.along[1] * block[1] + place.along[1];
    const int c = region.begin[2] + own.along[2] * block[2] + plane;
    if (a < region.end[0] && b < region.end[1] && c < region.end[2] && plane < block[2]) {
      if (planes_each == 1) {
        job.run_cell({a, b, c}, partial);
      } else {
        // The last line overlaps the one before. All threads of a row take the same branch.
        const int first_c = lesser(c, region.end[2] - longest_line);
        const int last_a = lesser(first_a + block[0], region.end[0]) - 1;
        const bool is_inner =
            job.is_inner({first_a, b, first_c}, {last_a, b, first_c + longest_line - 1});
        job.template run_line<longest_line, true>({a, b, first_c}, is_inner, c - first_c, partial);
      }
    }
    totals.finish(team, partial);
  }
};

template <class Walk, class Exec, class Job>
void run_blocks_on_gpu(Call<Exec>& call, const Job& job) {
  using Kernel = BlockKernel<Walk, Job>;
  const Region& region = job.grid.region;
  const std::size_t multiprocessors = gpu_properties(call.exec()).multiprocessors;
  bool takes_lines =
      region.extent(2) >= Kernel::longest_line && region.size() > multiprocessors * Kernel::threads;
  for_each_number<Job::input_count>(
      [&](auto i) { takes_lines &= item<i>(job.inputs).stride[0] == 1; });
  const int planes_each = takes_lines ? Kernel::longest_line : 1;
  const int columns = image::clamped(region.extent(0), 1, 32);
  const int rows = image::clamped(region.extent(1), 1, Kernel::threads / columns);
  const Cell block{columns, rows, Kernel::threads / (columns * rows) * planes_each};
  int counts[3];
  for (int axis = 0; axis < 3; ++axis) {
    counts[axis] = greater(divide_up(region.extent(axis), block[axis]), 1);
  }
  const int teams = counts[0] * counts[1] * counts[2];
  launch_teams<Kernel::threads, any_residency>(call.exec(), call.label(), teams,
                                               Kernel{{job},
                                                      block,
                                                      planes_each,
                                                      parallel::Digits<3>(counts),
                                                      parallel::Digits<3>({columns, rows, 1}),
                                                      {call, job, teams}});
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
  bool meets_border = false;
  for (int axis = 0; axis < 3; ++axis) {
    meets_border |= lesser(region.begin[axis], extent[axis] - region.end[axis]) < Job::Op::radius;
  }
  const auto filled = [&](int axis, int size) {
    return double(region.extent(axis)) / (divide_up(region.extent(axis), size) * size);
  };
  const std::size_t least_cells = std::size_t(gpu_properties(exec).multiprocessors) * 8192;
  const double share = filled(0, tile.columns) * filled(1, tile.rows());
  // Blocks are a quarter slower than full tiles, and far slower at a border.
  const bool gains = meets_border ? share >= (Job::Op::radius > 2 ? 0.2 : 0.3)
                                  : share >= 0.6 && region.extent(2) >= 4;
  return has_short_planes && region.size() >= least_cells && gains;
}

template <class Walk, class Exec, class Job>
void run_on_gpu(Call<Exec>& call, const Job& unordered) {
  using Tiling = TilingFor<family_of<Exec>, shared_bytes_of<Exec>, Job>;
  const Job job = unordered.template walked<Walk>();
  if constexpr (Tiling::tile.threads != 0) {
    if (is_worth_marching(call.exec(), job, Tiling::tile)) {
      return march_on_gpu<Walk, Tiling>(call, job, longest_march<Job>(gpu_properties(call.exec())));
    }
  }
  run_blocks_on_gpu<Walk>(call, job);
}

}  // namespace tilework::stencil::detail
