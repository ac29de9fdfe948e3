// Runs a stencil cell by cell, straight from memory, as a step of the vector engine.
#pragma once

#include <tilework/stencil/engine/cell_numbers.hpp>
#include <tilework/stencil/engine/job.hpp>
#include <tilework/vector/engine/plain_executor.hpp>

namespace tilework::stencil::detail {

/// The indices that stand for those around a line of cells across `Planes` planes. They are found
/// first, so that no branch parts a GPU's loads.
template <int Radius, int Planes>
class Neighbours {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Neighbours(const Grid& grid, const Cell& first) {
    find<0>(grid, first, columns_);
    find<1>(grid, first, rows_);
    find<2>(grid, first, planes_);
  }

  KOKKOS_FORCEINLINE_FUNCTION Cell source(int da, int db, int dc) const {
    return {columns_[Radius + da], rows_[Radius + db], planes_[Radius + dc]};
  }

 private:
  template <int Axis, int Count>
  KOKKOS_FORCEINLINE_FUNCTION static void find(const Grid& grid, const Cell& first,
                                               int (&sources)[Count]) {
    TILEWORK_UNROLL
    for (int k = 0; k < Count; ++k) {
      const int index = first[Axis] - Radius + k;
      sources[k] = k >= Radius && k < Count - Radius ? index : grid.source(Axis, index);
    }
  }

  int columns_[2 * Radius + 1];
  int rows_[2 * Radius + 1];
  int planes_[2 * Radius + Planes];
};

/// Reads a volume and what lies outside it.
template <class T, class Around>
struct BorderReader {
  using value_type = T;

  Volume<const T> volume;
  T outside;
  const Around& around;
  int plane;  ///< The centre lies this far behind the first cell.

  KOKKOS_FORCEINLINE_FUNCTION T operator()(int da, int db, int dc) const {
    const Cell cell = around.source(da, db, plane + dc);
    // Branches would also lead a compiler to fuse other products here than for inner cells.
    const T value =
        unshared(volume.at({greater(cell[0], 0), greater(cell[1], 0), greater(cell[2], 0)}));
    return (cell[0] | cell[1] | cell[2]) < 0 ? outside : value;
  }
};

/// Stands for the `Neighbours` of cells whose windows stay within the volume.
struct NoBorder {};

/// Computes cells straight from memory.
template <class Walk, class Job>
struct DirectJob : Job {
  using Partial = typename Job::Partial;

  KOKKOS_FORCEINLINE_FUNCTION void run_cell(const Cell& cell, Partial& partial) const {
    run_line<1, false>(cell, is_inner(cell, cell), 0, partial);
  }

  /// Whether no window leaves the volume, for the box of cells from `first` to `last`.
  KOKKOS_FORCEINLINE_FUNCTION bool is_inner(const Cell& first, const Cell& last) const {
    const Cell& extent = this->grid.extent;
    const int room_before = lesser(lesser(first[0], first[1]), first[2]);
    const int room_after =
        lesser(lesser(extent[0] - last[0], extent[1] - last[1]), extent[2] - last[2]) - 1;
    return lesser(room_before, room_after) >= radius;
  }

  /// Computes a cell in each of some planes. Their windows share loads, which all precede the
  /// stores. The first `skipped` results are thrown away.
  template <int Planes, bool HasPackedRows>
  KOKKOS_FORCEINLINE_FUNCTION void run_line(const Cell& first, bool is_inner_line, int skipped,
                                            Partial& partial) const {
    typename Job::Result results[Planes];
    if (is_inner_line) {
      compute<HasPackedRows>(first, NoBorder{}, results, Inputs{});
    } else {
      compute<HasPackedRows>(first, Neighbours<radius, Planes>(this->grid, first), results,
                             Inputs{});
    }
    auto targets = this->outputs;
    Job::shift_targets(targets, first);
    TILEWORK_UNROLL
    for (int k = 0; k < Planes; ++k) {
      if (k >= skipped) Job::deliver(results[k], targets, {0, 0, k}, partial);
    }
  }

 private:
  using Inputs = std::make_integer_sequence<int, Job::input_count>;
  static constexpr int radius = Job::Op::radius;

  template <bool HasPackedRows, class Around, int Planes, int... Index>
  KOKKOS_FORCEINLINE_FUNCTION void compute(const Cell& first, const Around& around,
                                           typename Job::Result (&results)[Planes],
                                           std::integer_sequence<int, Index...>) const {
    TILEWORK_UNROLL
    for (int k = 0; k < Planes; ++k) {
      results[k] = Job::template evaluate<Walk>(
          this->op, {first[0], first[1], first[2] + k},
          reader<HasPackedRows>(item<Index>(this->inputs), first, around, k)...);
    }
  }

  template <bool HasPackedRows, class In, class Around>
  KOKKOS_FORCEINLINE_FUNCTION static auto reader(In input, [[maybe_unused]] const Cell& first,
                                                 [[maybe_unused]] const Around& around, int plane) {
    using T = typename In::value_type;
    if (HasPackedRows) input.stride[0] = 1;
    if constexpr (std::is_same_v<Around, NoBorder>) {
      return InnerReader<T>{{in_global_memory(&input.at(first)), input.stride}, plane};
    } else {
      return BorderReader<T, Around>{{input.data, input.stride}, input.outside, around, plane};
    }
  }
};

template <class Walk, class Job>
struct CellStep : DirectJob<Walk, Job> {
  CellNumbers cells{extents_of(this->grid.region)};

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t number, typename Job::Partial& partial) const {
    static_assert(N == 1);
    const Cell& first = this->grid.region.begin;
    const Cell offset = cells(number);
    this->run_cell({first[0] + offset[0], first[1] + offset[1], first[2] + offset[2]}, partial);
  }
};

template <class Walk, class Exec, class Job>
void run_plainly(Call<Exec>& call, const Job& job) {
  call.require_length({"the region", job.grid.region.size()});
  vec::run_plainly(call, CellStep<Walk, Job>{{job.template walked<Walk>()}});
}

}  // namespace tilework::stencil::detail
