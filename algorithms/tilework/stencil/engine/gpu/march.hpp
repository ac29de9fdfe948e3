// The GPU kernel for large regions: each team marches a tile through some planes.
#pragma once

#include <tilework/parallel/engine/box.hpp>
#include <tilework/stencil/engine/gpu/ring.hpp>
#include <tilework/stencil/engine/gpu/totals.hpp>

namespace tilework::stencil::detail {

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
    if (corner[0] + columns > grid.region.end[0]) {
      (GpuRing<Tiling, Inputs, Op::is_star>::clear(item<Index>(room), team.rank), ...);
    }
    Rings rings{};
    (item<Index>(rings).prepare(item<Index>(job.inputs), grid, corner, rank, item<Index>(room)),
     ...);

    // Waits for a plane, and sends for a later one. Planes are numbered from the first halo on.
    const auto receive = [&](int number) TILEWORK_INLINE_ON_DEVICE {
      finish_batches_of_copies<ahead - 1>();
      team.barrier();
      (item<Index>(rings).turn(), ...);
      if (number + ahead < planes) {
        (fetch(item<Index>(rings), item<Index>(job.inputs), corner, number + ahead, rank), ...);
      }
      close_batch_of_copies();
      (item<Index>(rings).extend_lines(), ...);
    };
    TILEWORK_NO_UNROLL
    for (int number = -ahead; number < 2 * radius; ++number) receive(number);

    // Threads outside the region compute too, with a position inside it, since a branch costs more.
    const int column = corner[0] + rank % columns;
    const int a = image::clamped(column, grid.region.begin[0], grid.region.end[0] - 1);
    const int b = corner[1] + rank / columns * rows_each;
    const int last_b = grid.region.end[1] - 1;
    const int own_rows = a == column ? last_b + 1 - b : 0;
    Outputs targets = job.outputs;
    Work::shift_targets(targets, {a, lesser(b, last_b), corner[2]});
    TILEWORK_NO_UNROLL
    for (int number = 2 * radius; number < planes; ++number) {
      receive(number);
      typename Work::Result results[rows_each];
      TILEWORK_UNROLL
      for (int row = 0; row < rows_each; ++row) {
        results[row] = Work::template evaluate<Walk>(
            job.op, {a, lesser(b + row, last_b), corner[2] + number - 2 * radius},
            typename GpuRing<Tiling, Inputs, Op::is_star>::Reader{item<Index>(rings), row}...);
      }
      TILEWORK_UNROLL
      for (int row = 0; row < rows_each; ++row) {
        if (row < own_rows) Work::deliver(results[row], targets, {0, row, 0}, partial);
      }
      Work::shift_targets(targets, {0, 0, 1});
    }
  }

  /// An input without a window lags, so that its newest plane is the one that is computed.
  template <class Ring, class In>
  KOKKOS_FORCEINLINE_FUNCTION void fetch(const Ring& ring, const In& input, const Cell& corner,
                                         int number, int rank) const {
    if (In::radius < radius && number < 2 * radius) return;
    ring.fetch(input, job.grid, corner[2] + number - 2 * radius + In::radius, rank);
  }
};

template <class Walk, class Tiling, class Exec, class Job>
void march_on_gpu(Call<Exec>& call, const Job& job, int most_planes) {
  constexpr GpuTile tile = Tiling::tile;
  const Region& region = job.grid.region;
  // Tiles start where sectors do, if the rows allow it.
  const bool has_even_rows = job.inputs.head.stride[1] % 4 == 0;
  const int first_column = region.begin[0] - (has_even_rows ? region.begin[0] % 8 : 0);
  const int across = divide_up(region.end[0] - first_column, tile.columns);
  const int down = divide_up(region.extent(1), tile.rows());
  const int wanted = gpu_properties(call.exec()).multiprocessors * 4;
  const int depth = image::clamped(divide_up(region.extent(2), divide_up(wanted, across * down)),
                                   greater(2 * Job::Op::radius, 4), most_planes);
  const int counts[] = {across, down, divide_up(region.extent(2), depth)};
  const int teams = across * down * counts[2];
  const MarchKernel<Walk, Tiling, Job> kernel{
      job, first_column, depth, parallel::Digits<3>(counts), {call, job, teams}};
  launch_teams<tile.threads, any_residency>(call.exec(), call.label(), teams, kernel);
}

}  // namespace tilework::stencil::detail
