// Runs a stencil cell by cell, straight from memory, as a step of the vector engine.
#pragma once

#include <tilework/parallel/engine/box.hpp>
#include <tilework/stencil/engine/job.hpp>
#include <tilework/vector/engine/plain_executor.hpp>

namespace tilework::stencil::detail {

/// The indices that stand for those around a cell. They are found first, so that no branch parts a
/// GPU's loads.
template <int Radius>
class Neighbours {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Neighbours(const Grid& grid, const Cell& cell) {
    TILEWORK_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      TILEWORK_UNROLL
      for (int d = -Radius; d <= Radius; ++d) {
        index_[axis][Radius + d] = d == 0 ? cell[axis] : grid.source(axis, cell[axis] + d);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION int along(int axis, int offset) const {
    return index_[axis][Radius + offset];
  }

 private:
  int index_[3][2 * Radius + 1];
};

/// Reads a volume and what lies outside it.
template <class T, int Radius>
struct BorderReader {
  using value_type = T;

  const Volume<const T>& volume;
  T outside;
  const Neighbours<Radius>& around;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(int da, int db, int dc) const {
    const Cell cell{around.along(0, da), around.along(1, db), around.along(2, dc)};
    // Branches would also lead a compiler to fuse other products here than for inner cells.
    const T value =
        unshared(volume.at({greater(cell[0], 0), greater(cell[1], 0), greater(cell[2], 0)}));
    return (cell[0] | cell[1] | cell[2]) < 0 ? outside : value;
  }
};

/// Numbers the cells of a region row by row.
class CellNumbers {
 public:
  explicit CellNumbers(const Region& region)
      : region_(region),
        digits_({greater(region.extent(0), 1), greater(region.extent(1), 1), 1}),
        is_huge_(region.size() > INT32_MAX) {}

  KOKKOS_FORCEINLINE_FUNCTION Cell operator()(std::size_t number) const {
    const Cell& first = region_.begin;
    if (is_huge_) {
      const std::size_t row = number / region_.extent(0);
      return {first[0] + int(number % region_.extent(0)), first[1] + int(row % region_.extent(1)),
              first[2] + int(row / region_.extent(1))};
    }
    const auto at = digits_(static_cast<std::uint32_t>(number));
    return {first[0] + at.along[0], first[1] + at.along[1], first[2] + at.along[2]};
  }

 private:
  Region region_;
  parallel::Digits<3> digits_;
  int is_huge_;
};

/// Computes cells straight from memory.
template <class Walk, class Job>
struct DirectJob : Job {
  using Partial = typename Job::Partial;

  KOKKOS_FORCEINLINE_FUNCTION void run_cell(const Cell& cell, Partial& partial) const {
    Job::deliver(
        is_inner(cell, 1) ? compute_inner<false>(cell, 0, Inputs{}) : compute_outer(cell, Inputs{}),
        this->outputs, cell, partial);
  }

  /// Whether no window leaves the volume, for the cells of this many planes from `first` on.
  KOKKOS_FORCEINLINE_FUNCTION bool is_inner(const Cell& first, int planes) const {
    const Cell& extent = this->grid.extent;
    const int room_before = lesser(lesser(first[0], first[1]), first[2]);
    const int room_after = lesser(lesser(extent[0] - first[0], extent[1] - first[1]) - 1,
                                  extent[2] - first[2] - planes);
    return lesser(room_before, room_after) >= radius;
  }

  /// For inner cells of packed rows. Their windows share loads, which all precede the stores. The
  /// first `skipped` results are thrown away.
  template <int Planes>
  KOKKOS_FORCEINLINE_FUNCTION void run_line(const Cell& first, int skipped,
                                            Partial& partial) const {
    typename Job::Result results[Planes];
    TILEWORK_UNROLL
    for (int k = 0; k < Planes; ++k) results[k] = compute_inner<true>(first, k, Inputs{});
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

  template <bool IsPacked, int... Index>
  KOKKOS_FORCEINLINE_FUNCTION auto compute_inner(const Cell& first, int plane,
                                                 std::integer_sequence<int, Index...>) const {
    return Job::template evaluate<Walk>(
        this->op, {first[0], first[1], first[2] + plane},
        inner<IsPacked>(item<Index>(this->inputs), first, plane)...);
  }

  template <int... Index>
  KOKKOS_FORCEINLINE_FUNCTION auto compute_outer(const Cell& cell,
                                                 std::integer_sequence<int, Index...>) const {
    const Neighbours<radius> around(this->grid, cell);
    return Job::template evaluate<Walk>(this->op, cell,
                                        outer(item<Index>(this->inputs), around)...);
  }

  template <bool IsPacked, class In>
  KOKKOS_FORCEINLINE_FUNCTION static auto inner(In input, const Cell& first, int plane) {
    if (IsPacked) input.stride[0] = 1;
    return InnerReader<typename In::value_type>{{in_global_memory(&input.at(first)), input.stride},
                                                plane};
  }

  template <class In>
  KOKKOS_FORCEINLINE_FUNCTION static auto outer(const In& input, const Neighbours<radius>& around) {
    return BorderReader<typename In::value_type, radius>{input, input.outside, around};
  }
};

template <class Walk, class Job>
struct CellStep : DirectJob<Walk, Job> {
  CellNumbers cells{this->grid.region};

  template <int N, int Stride>
  KOKKOS_FORCEINLINE_FUNCTION void run(std::size_t number, typename Job::Partial& partial) const {
    static_assert(N == 1);
    this->run_cell(cells(number), partial);
  }
};

template <class Walk, class Exec, class Job>
void run_plainly(Call<Exec>& call, const Job& job) {
  call.require_length({"the region", job.grid.region.size()});
  vec::run_plainly(call, CellStep<Walk, Job>{{job.template walked<Walk>()}});
}

}  // namespace tilework::stencil::detail
