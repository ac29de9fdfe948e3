// What happens where the operands of a stencil share memory.
#pragma once

#include <tilework/operands/call.hpp>
#include <tilework/stencil/engine/cell_numbers.hpp>
#include <tilework/stencil/engine/job.hpp>

#include <utility>

namespace tilework::stencil::detail {

template <class T>
struct CopyRun {
  Volume<const T> from;
  Volume<T> to;
  CellNumbers runs;
  int length;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t number) const {
    const Cell first = runs(number);
    const T* const source = &from.at(first);
    T* const target = &to.at(first);
    const std::int64_t from_step = from.stride[0];
    const std::int64_t to_step = to.stride[0];
    for (int i = 0, count = length; i < count; ++i) target[i * to_step] = source[i * from_step];
  }
};

template <class Exec, class T>
Volume<const T> copy_of(Call<Exec>& call, const Volume<const T>& volume, const Cell& extent) {
  const Volume<T> copy = temporary_volume<T>(call.scratch(), extent, is_left(volume, extent));
  const Cell axes = axes_to_walk(copy, extent, 2);
  // A CPU copies a row at a time, and other machines a cell.
  Cell runs = in_order(axes, extent);
  const int length = is_cpu<Exec> ? std::exchange(runs[0], 1) : 1;
  const CopyRun<T> body{{volume.data, in_order(axes, volume.stride)},
                        {copy.data, in_order(axes, copy.stride)},
                        CellNumbers(runs),
                        length};
  for_each_index(call.exec(), "tilework::stencil::copy", body.runs.count(), body);
  return {copy.data, copy.stride};
}

/// Refuses outputs that overlap, and copies the inputs that writing them could change too early.
template <class Exec, class Job>
void keep_apart(Call<Exec>& call, Job& job) {
  const Cell& extent = job.grid.extent;
  if (job.grid.region.size() == 0) return;
  for_each_number<Job::output_count>([&](auto i) {
    const auto& output = item<i>(job.outputs);
    for_each_number<i>([&](auto earlier) {
      if (!overlap(output, item<earlier>(job.outputs), extent)) return;
      refuse(call.name(), "two outputs share memory; give each memory of its own");
    });
  });
  for_each_number<Job::input_count>([&](auto i) {
    auto& input = item<i>(job.inputs);
    using In = std::remove_reference_t<decltype(input)>;
    using Cells = Volume<const typename In::value_type>;
    bool is_at_risk = false;
    for_each_number<Job::output_count>([&](auto k) {
      const auto& output = item<k>(job.outputs);
      is_at_risk |=
          !(In::radius == 0 && is_same_volume(input, output)) && overlap(input, output, extent);
    });
    if (is_at_risk) static_cast<Cells&>(input) = copy_of(call, static_cast<Cells&>(input), extent);
  });
}

}  // namespace tilework::stencil::detail
