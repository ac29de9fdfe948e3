// Runs a separable filter of any size, as a pass along each axis with working memory between.
//
// A rule has `start()`, `add(total, value, tap)` and `finish(total)`, as for an image's folds.
#pragma once

#include <tilework/stencil/engine/run.hpp>

namespace tilework::stencil::detail {

/// Folds the lines along one axis. As a kernel's body it takes one cell at a time.
template <class Rule, class From, class To>
struct LinePass {
  using Total = decltype(std::declval<Rule>().start());

  Volume<From> from;
  Volume<To> to;
  Grid grid;
  Cell direction;  ///< 1 along the lines, and 0 across them.
  int radius;
  Rule rule;
  Total outside;
  CellNumbers cells{grid.region};

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t number) const {
    const Cell cell = cells(number);
    Total total = rule.start();
    if (along(cell) >= radius && along(cell) < along(grid.extent) - radius) {
      // Without branches, a GPU has several loads on their way.
      const From* const centre = &from.at(cell);
      for (int d = -radius; d <= radius; ++d) total = add(total, centre[d * along(from.stride)], d);
    } else {
      for (int d = -radius; d <= radius; ++d) total = add(total, read(source_of(cell, d)), d);
    }
    to.at(cell) = finish(total);
  }

  /// The cell that stands `d` further along a line, with a negative index for the constant.
  KOKKOS_FORCEINLINE_FUNCTION Cell source_of(const Cell& cell, int d) const {
    return {grid.source(0, cell[0] + d * direction[0]), grid.source(1, cell[1] + d * direction[1]),
            grid.source(2, cell[2] + d * direction[2])};
  }

  KOKKOS_FORCEINLINE_FUNCTION Total read(const Cell& source) const {
    return (source[0] | source[1] | source[2]) < 0 ? outside : Total(from.at(source));
  }

  KOKKOS_FORCEINLINE_FUNCTION Total add(Total total, Total value, int d) const {
    return rule.add(total, value, radius + d);
  }

  KOKKOS_FORCEINLINE_FUNCTION To finish(Total total) const {
    return image::saturate<To>(rule.finish(total));
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T along(const PerAxis<T>& values) const {
    return direction[0] * values[0] + direction[1] * values[1] + direction[2] * values[2];
  }
};

TILEWORK_BEGIN_CPU_CODE
/// Takes a run of a row through each tap.
template <class Pass>
TILEWORK_ROW_LOOP void fold_run_on_cpu(const Pass& given, const Cell& first, int count) {
  const Pass pass = given;  // A copy, which the stores cannot change.
  alignas(cpu::line_bytes) typename Pass::Total totals[CpuTuning::most_columns];
  std::fill_n(totals, count, pass.rule.start());
  for (int d = -pass.radius; d <= pass.radius; ++d) {
    // The cells from `begin` to `end` lie side by side in the volume.
    const int a = first[0] + d * pass.direction[0];
    const Cell row = pass.source_of(first, d);
    const bool is_packed = (row[1] | row[2]) >= 0 && pass.from.stride[0] == 1;
    const int begin = is_packed ? image::clamped(-a, 0, count) : count;
    const int end = image::clamped(pass.grid.extent[0] - a, begin, count);
    for (int other = 0; other < count - (end - begin); ++other) {
      keep_iterations_apart();  // Or a compiler spends long on vectors that gain nothing.
      const int i = other < begin ? other : other + (end - begin);
      totals[i] = pass.add(totals[i], pass.read({pass.grid.source(0, a + i), row[1], row[2]}), d);
    }
    if (begin == end) continue;
    const auto* const values = &pass.from.at({a + begin, row[1], row[2]});
    TILEWORK_INDEPENDENT_ITERATIONS
    for (int i = begin; i < end; ++i) totals[i] = pass.add(totals[i], values[i - begin], d);
  }
  auto* const results = &pass.to.at(first);
  TILEWORK_INDEPENDENT_ITERATIONS
  for (int i = 0; i < count; ++i) results[i * pass.to.stride[0]] = pass.finish(totals[i]);
}
TILEWORK_END_CPU_CODE

template <class Exec, class Pass>
void fold_lines_on_cpu(Call<Exec>& call, const Pass& pass) {
  const Region& region = pass.grid.region;
  const int workers = workers_for_cells(call.exec(), region);
  for_each_share(call.exec(), call.label(), workers, region.size(), [&](Range own) {
    while (own.size() != 0) {
      const Cell first = pass.cells(own.begin);
      const int room = lesser(region.end[0] - first[0], CpuTuning::most_columns);
      const auto count = static_cast<int>(lesser<std::size_t>(room, own.size()));
      fold_run_on_cpu(pass, first, count);
      own.begin += count;
    }
  });
}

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
    const LinePass<std::remove_const_t<decltype(rule)>, From, To> body{
        {from.data, fastest_first(from.stride, left)},
        {to.data, fastest_first(to.stride, left)},
        own,
        fastest_first(direction, left),
        filter.radius[axis],
        rule,
        outside};
    with_executor<Exec>([&](auto executor) {
      if constexpr (executor == Executor::cpu) {
        fold_lines_on_cpu(call, body);
      } else {
        for_each_index(call.exec(), call.label(), own.region.size(), body);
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
