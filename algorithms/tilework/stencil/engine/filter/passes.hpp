// Runs a filter as a kernel for each axis, with volumes of working memory between them.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/hardware/pack.hpp>
#include <tilework/operands/call.hpp>
#include <tilework/stencil/engine/cell_numbers.hpp>
#include <tilework/stencil/engine/filter/job.hpp>

#include <utility>

namespace tilework::stencil::detail {

/// Folds the lines along one axis. An iteration computes a run of cells in a line, from a window
/// that slides along it in registers.
template <class Rule, class From, class To>
class LinePass {
  using Total = TotalOf<Rule>;
  static constexpr int run = 8;
  using Run = Pack<Total, run>;

 public:
  LinePass(const FilterJob<Rule, From, To>& job, int axis)
      : from_(job.from),
        to_(job.to),
        from_step_(job.from.stride[axis]),
        to_step_(job.to.stride[axis]),
        begin_(job.grid.region.begin),
        direction_(axis == 0, axis == 1, axis == 2),
        runs_(runs_in(job.grid.region, axis)),
        end_(job.grid.region.end[axis]),
        extent_(job.grid.extent[axis]),
        border_(job.grid.border[axis]),
        radius_(job.radius[axis]),
        lead_(from_step_ == 1 ? wrapped(-radius_, Pack<From, run>::alignment / sizeof(From)) : 0),
        outside_(job.outside),
        rule_(job.rules[axis]) {}

  std::size_t run_count() const { return runs_.count(); }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t number) const {
    Cell first = runs_(number);
    int index = 0;  // Along the line. An axis known only at run time would give AMD's GPUs a stack.
    TILEWORK_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = begin_[axis] + first[axis] * (direction_[axis] != 0 ? run : 1);
      index += first[axis] * direction_[axis];
    }
    const int count = lesser(end_ - index, run);
    const From* const line = in_global_memory(&from_.at(first) - index * from_step_);
    write(fold(line, index - radius_, count), in_global_memory(&to_.at(first)), count);
  }

 private:
  static Cell runs_in(const Region& region, int axis) {
    Cell runs = extents_of(region);
    runs[axis] = divide_up(runs[axis], run);
    return runs;
  }

  /// The totals of `count` cells, the first of whose taps is at `first`.
  KOKKOS_FORCEINLINE_FUNCTION Run fold(const From* line, int first, int count) const {
    const int taps = 2 * radius_ + 1;
    const int last = first + taps + count - 2;
    Run totals;
    TILEWORK_UNROLL
    for (int k = 0; k < run; ++k) totals[k] = rule_.start();
    Run near = read(line, first - lead_, last);
    TILEWORK_NO_UNROLL
    for (int tap = -lead_; tap < taps; tap += run) {
      const Run far = read(line, first + tap + run, last);
      TILEWORK_UNROLL
      for (int d = 0; d < run; ++d) {
        if (!is_inside(tap + d, taps)) continue;
        TILEWORK_UNROLL
        for (int k = 0; k < run; ++k) {
          totals[k] = rule_.add(totals[k], d + k < run ? near[d + k] : far[d + k - run], tap + d);
        }
      }
      near = far;
    }
    return totals;
  }

  /// The cells of a line from `first` on. Those after `last` are not needed.
  KOKKOS_FORCEINLINE_FUNCTION Run read(const From* line, int first, int last) const {
    Run values{};
    if (first > last) return values;
    if (first < 0 || first + run > extent_) return read_across_border(line, first);
    const From* const cell = line + first * from_step_;
    if (from_step_ == 1 && is_aligned(cell, Pack<From, run>::alignment)) {
      const auto cells = load_pack<run>(cell);
      TILEWORK_UNROLL
      for (int k = 0; k < run; ++k) values[k] = Total(cells[k]);
    } else {
      const int most = last - first;
      TILEWORK_UNROLL
      for (int k = 0; k < run; ++k) {
        if (k <= most) values[k] = Total(cell[k * from_step_]);
      }
    }
    return values;
  }

  KOKKOS_FORCEINLINE_FUNCTION Run read_across_border(const From* line, int first) const {
    // The indices are found first, so that no branch parts a GPU's loads.
    int sources[run];
    TILEWORK_UNROLL
    for (int k = 0; k < run; ++k) sources[k] = border_index(first + k, extent_, border_);
    Run values;
    TILEWORK_UNROLL
    for (int k = 0; k < run; ++k) {
      values[k] = sources[k] < 0 ? outside_ : Total(line[sources[k] * from_step_]);
    }
    return values;
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(const Run& totals, To* cell, int count) const {
    Pack<To, run> results;
    TILEWORK_UNROLL
    for (int k = 0; k < run; ++k) results[k] = image::saturate<To>(rule_.finish(totals[k]));
    if (to_step_ == 1 && count == run && is_aligned(cell, Pack<To, run>::alignment)) {
      return store_pack(cell, results);
    }
    TILEWORK_UNROLL
    for (int k = 0; k < run; ++k) {
      if (k < count) cell[k * to_step_] = results[k];
    }
  }

  Volume<const From> from_;
  Volume<To> to_;
  std::int64_t from_step_;
  std::int64_t to_step_;
  Cell begin_;
  Cell direction_;  // 1 along the lines, and 0 across them.
  CellNumbers runs_;
  int end_;
  int extent_;
  Border border_;
  int radius_;
  int lead_;  // A window starts this many cells early, where that lets it take wide loads.
  Total outside_;
  TILEWORK_MAY_BE_EMPTY Rule rule_;
};

/// The cells that the pass along `axis` computes: also those that the later passes read.
inline Grid grid_of_pass(Grid grid, const Cell& radius, int axis) {
  Region& region = grid.region;
  for (int later = axis + 1; later < 3; ++later) {
    const int begin = region.begin[later] - radius[later];
    const int end = region.end[later] + radius[later];
    const int extent = grid.extent[later];
    const bool wraps = grid.border[later] == Border::wrap && (begin < 0 || end > extent);
    region.begin[later] = wraps ? 0 : greater(begin, 0);
    region.end[later] = wraps ? extent : lesser(end, extent);
  }
  return grid;
}

template <class Exec, class Job, class From, class To>
void run_pass(Call<Exec>& call, const Job& job, int axis, const Volume<From>& from,
              const Volume<To>& to) {
  const LinePass<typename Job::Rule, std::remove_const_t<From>, To> pass(
      {grid_of_pass(job.grid, job.radius, axis),
       job.radius,
       job.rules,
       {from.data, from.stride},
       to,
       job.outside},
      axis);
  for_each_index(call.exec(), call.label(), pass.run_count(), pass);
}

/// Only the first pass reads the input, and only the last writes the output, so they may overlap.
template <class Exec, class Job>
void filter_in_passes(Call<Exec>& call, const Job& job) {
  const auto temporary = [&] {
    return temporary_volume<typename Job::Total>(call.scratch(), job.grid.extent, true);
  };
  // An axis without a radius needs no pass.
  const int first = job.radius[0] == 0 ? 1 : 0;
  const int last = first == 0 && job.radius[2] == 0 ? 1 : 2;
  auto between = temporary();
  run_pass(call, job, first, job.from, between);
  if (last - first == 2 && job.radius[1] != 0) {
    const auto earlier = std::exchange(between, temporary());
    run_pass(call, job, 1, earlier, between);
  }
  run_pass(call, job, last, between, job.to);
}

}  // namespace tilework::stencil::detail
