// What happens where the operands of a stencil share memory.
#pragma once

#include <tilework/stencil/engine/plain_executor.hpp>

namespace tilework::stencil::detail {

template <class T>
struct CopyCell {
  Volume<const T> from;
  Volume<T> to;
  CellNumbers cells;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t number) const {
    const Cell cell = cells(number);
    to.at(cell) = from.at(cell);
  }
};

template <class Exec, class T>
Volume<const T> copy_of(Call<Exec>& call, const Volume<const T>& volume, const Cell& extent) {
  const bool left = is_left(volume, extent);
  const Volume<T> copy = temporary_volume<T>(call.scratch(), extent, left);

  const Region all{0, fastest_first(extent, left)};
  for_each_index(call.exec(), "tilework::stencil::copy", all.size(),
                 CopyCell<T>{{volume.data, fastest_first(volume.stride, left)},
                             {copy.data, fastest_first(copy.stride, left)},
                             CellNumbers(all)});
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
