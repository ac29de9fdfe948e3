// Makes a job of a separable filter's operands, and hands it to an executor.
#pragma once

#include <tilework/stencil/engine/filter/cpu_march.hpp>
#include <tilework/stencil/engine/filter/passes.hpp>
#include <tilework/stencil/engine/run.hpp>

namespace tilework::stencil::detail {

/// `Filter` has `radius`, the type `Total<In, Out>`, and `rule<Total>(call, axis)`.
template <class Exec, class In, class Out, class Filter>
void run_separable(Call<Exec>& call, const In& in, const Out& out, Filter filter,
                   const Options& options) {
  static_assert(KokkosView<In> && KokkosView<Out>, "A filter takes one View and writes one View.");
  using Total = typename Filter::template Total<value_of<In>, value_of<Out>>;
  const Cell extent = extents_of(call.name(), in);
  const auto source = checked_volume<Access::read>(call, in, extent);
  const auto target = checked_volume<Access::write>(call, out, extent);
  const Grid grid = checked_grid(call.name(), extent, filter.radius, options);
  if (grid.region.size() == 0) return;
  for (int axis = 0; axis < 3; ++axis) {
    // All taps would read the same cell.
    if (extent[axis] == 1 && grid.border[axis] != Border::constant) filter.radius[axis] = 0;
  }

  const Cell axes = axes_to_walk(source, extent, is_cpu<Exec> ? CpuTuning::least_columns : 2);
  const auto walked = [&](const auto& values) { return in_order(axes, values); };
  const auto rule = [&](int place) { return filter.template rule<Total>(call, axes[place]); };
  const FilterJob<decltype(rule(0)), value_of<In>, value_of<Out>> job{
      {walked(extent), walked(grid.border), {walked(grid.region.begin), walked(grid.region.end)}},
      walked(filter.radius),
      {rule(0), rule(1), rule(2)},
      {source.data, walked(source.stride)},
      {target.data, walked(target.stride)},
      Total(image::saturate<value_of<In>>(options.border_value))};
  with_executor<Exec>([&](auto executor) {
    if constexpr (executor == Executor::cpu) {
      detail::filter_on_cpu(call, job);
    } else {
      detail::filter_in_passes(call, job);
    }
  });
}

}  // namespace tilework::stencil::detail
