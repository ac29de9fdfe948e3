// Runs a separable filter of any size, as a pass along each axis with working memory between.
//
// A rule has `start()`, `add(total, value, tap)` and `finish(total)`, as for an image's folds.
#pragma once

#include <tilework/stencil/engine/run.hpp>

namespace tilework::stencil::detail {

/// Folds the lines along one axis, for a run of cells of a row at a time.
template <int Run, class Rule, class From, class To>
struct LinePass {
  using Total = decltype(std::declval<Rule>().start());

  Volume<From> from;
  Volume<To> to;
  Grid grid;
  CellNumbers runs;
  Cell direction;  ///< 1 along the lines, and 0 across them.
  int radius;
  Rule rule;
  Total outside;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t number) const {
    Cell first = runs(number);
    first[0] = grid.region.begin[0] + first[0] * Run;
    const int count = Run == 1 ? 1 : lesser(Run, grid.region.end[0] - first[0]);
    Total totals[Run];
    for (int i = 0; i < count; ++i) totals[i] = rule.start();
    if (Run == 1 && along(first) >= radius && along(first) < along(grid.extent) - radius) {
      // Without branches, a GPU has several loads on their way.
      const From* const centre = &from.at(first);
      for (int d = -radius; d <= radius; ++d) add(totals[0], centre[d * along(from.stride)], d);
    } else {
      for (int d = -radius; d <= radius; ++d) add_tap(totals, first, count, d);
    }
    To* const row = &to.at(first);
    for (int i = 0; i < count; ++i)
      row[i * to.stride[0]] = image::saturate<To>(rule.finish(totals[i]));
  }

 private:
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T along(const PerAxis<T>& values) const {
    return direction[0] * values[0] + direction[1] * values[1] + direction[2] * values[2];
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(Total& total, Total value, int d) const {
    total = rule.add(total, value, radius + d);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_tap(Total (&totals)[Run], const Cell& first, int count,
                                           int d) const {
    const int a = first[0] + d * direction[0];
    const int b = grid.source(1, first[1] + d * direction[1]);
    const int c = grid.source(2, first[2] + d * direction[2]);
    const auto add_outer = [&](int i) TILEWORK_INLINE_ON_DEVICE {
      const int column = grid.source(0, a + i);
      add(totals[i], (column | b | c) < 0 ? outside : Total(from.at({column, b, c})), d);
    };
    if constexpr (Run == 1) {
      add_outer(0);
    } else {
      const int begin = (b | c) < 0 ? count : image::clamped(-a, 0, count);
      const int end = image::clamped(grid.extent[0] - a, begin, count);
      for (int i = 0; i < begin; ++i) add_outer(i);
      TILEWORK_INDEPENDENT_ITERATIONS
      for (std::int64_t i = begin; i < end; ++i) {
        add(totals[i],
            from.data[(a + i) * from.stride[0] + b * from.stride[1] + c * from.stride[2]], d);
      }
      for (int i = end; i < count; ++i) add_outer(i);
    }
  }
};

TILEWORK_BEGIN_CPU_CODE
template <class Pass>
TILEWORK_ROW_LOOP void fold_runs_on_cpu(const Pass pass, Range numbers) {
  for (std::size_t number = numbers.begin; number < numbers.end; ++number) pass(number);
}
TILEWORK_END_CPU_CODE

/// The cells that the pass along `axis` computes: also those that the later passes read.
inline Region region_of_pass(const Grid& grid, const Cell& radius, int axis) {
  Region region = grid.region;
  for (int later = axis + 1; later < 3; ++later) {
    const int begin = region.begin[later] - radius[later];
    const int end = region.end[later] + radius[later];
    const int extent = grid.extent[later];
    const bool wraps = grid.border[later] == Border::wrap && (begin < 0 || end > extent);
    region.begin[later] = wraps ? 0 : greater(begin, 0);
    region.end[later] = wraps ? extent : lesser(end, extent);
  }
  return region;
}

/// `Filter` has `radius`, the type `Total<In, Out>`, and `rule<Total>(call, axis)`.
template <class Exec, class Filter, class Total>
struct SeparableRun {
  Call<Exec>& call;
  const Filter& filter;
  Grid grid;
  bool left;
  Total outside;

  template <class From, class To>
  void pass(int axis, const Volume<From>& from, const Volume<To>& to) const {
    Grid own{grid.extent, grid.border, region_of_pass(grid, filter.radius, axis)};
    if (!left) own = own.walked<RightOrder>();
    Cell direction = 0;
    direction[axis] = 1;
    const auto rule = filter.template rule<Total>(call, axis);
    with_executor<Exec>([&](auto executor) {
      constexpr int run = executor == Executor::cpu ? 256 : 1;
      Region runs = own.region;
      runs.begin[0] = 0;
      runs.end[0] = divide_up(own.region.extent(0), run);
      const LinePass<run, std::remove_const_t<decltype(rule)>, From, To> body{
          {from.data, fastest_first(from.stride, left)},
          {to.data, fastest_first(to.stride, left)},
          own,
          CellNumbers(runs),
          fastest_first(direction, left),
          filter.radius[axis],
          rule,
          outside};
      if constexpr (executor == Executor::cpu) {
        const int workers = workers_for_cells(call.exec(), own.region);
        for_each_share(call.exec(), call.label(), workers, runs.size(),
                       [&](Range numbers) { fold_runs_on_cpu(body, numbers); });
      } else {
        for_each_index(call.exec(), call.label(), runs.size(), body);
      }
    });
  }
};

/// Only the first pass reads `in`, and only the last writes `out`, so they may overlap.
template <class Exec, class In, class Out, class Filter>
void run_separable(Call<Exec>& call, const In& in, const Out& out, const Filter& filter,
                   const Options& options) {
  static_assert(KokkosView<In> && KokkosView<Out>, "A filter takes one View and writes one View.");
  using Total = typename Filter::template Total<value_of<In>, value_of<Out>>;
  const Cell extent = extents_of(call.name(), in);
  const auto source = checked_volume<Access::read>(call, in, extent);
  const auto target = checked_volume<Access::write>(call, out, extent);
  const Grid grid = checked_grid(call.name(), extent, filter.radius, options);
  if (grid.region.size() == 0) return;
  const bool left = is_left(source, extent);
  const auto first = temporary_volume<Total>(call.scratch(), extent, left);
  const auto second = temporary_volume<Total>(call.scratch(), extent, left);
  const SeparableRun<Exec, Filter, Total> run{
      call, filter, grid, left, Total(image::saturate<value_of<In>>(options.border_value))};
  run.pass(0, source, first);
  run.pass(1, first, second);
  run.pass(2, second, target);
}

}  // namespace tilework::stencil::detail
