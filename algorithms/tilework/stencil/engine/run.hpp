// Makes a job of a call's operands, and hands it to an executor.
#pragma once

#include <tilework/stencil/engine/aliasing.hpp>
#include <tilework/stencil/engine/cpu/executor.hpp>
#include <tilework/stencil/engine/gpu/executor.hpp>

#include <tuple>

namespace tilework::stencil::detail {

/// An input of which a stencil needs only its own cell.
template <class View>
struct Centre {
  View view;
};

template <class T>
inline constexpr bool is_centre = false;
template <class View>
inline constexpr bool is_centre<Centre<View>> = true;

template <class Operand>
const auto& view_in(const Operand& operand) {
  if constexpr (is_centre<Operand>) {
    return operand.view;
  } else {
    return operand;
  }
}

template <class Operand>
using ViewIn = std::remove_cvref_t<decltype(view_in(std::declval<Operand>()))>;

template <class Op, class Operand>
using InputFor =
    Input<value_of<ViewIn<Operand>>, is_centre<Operand> ? 0 : Op::radius, is_centre<Operand>>;

template <Access Mode, class Exec, class View>
auto checked_volume(Call<Exec>& call, const View& view, const Cell& extent) {
  static_assert(std::is_arithmetic_v<value_of<View>> && sizeof(value_of<View>) <= 8,
                "The cells of a volume are built-in numbers of at most 8 bytes.");
  const auto volume = volume_of(call.template view<Mode>(view));
  require_extents(call.name(), extent, extents_of(call.name(), view));
  return volume;
}

template <class Walk, class Exec, class Job>
void run_in_order(Call<Exec>& call, const Job& job) {
  with_executor<Exec>([&](auto executor) {
    if constexpr (executor == Executor::cpu) {
      detail::run_on_cpu<Walk>(call, job);
    } else if constexpr (executor == Executor::gpu) {
      detail::run_on_gpu<Walk>(call, job);
    } else {
      detail::run_plainly<Walk>(call, job);
    }
  });
}

/// The first input's layout decides the order, and so which orders are compiled.
template <class Layout, class Exec, class Job>
void run_job(Call<Exec>& call, Job job) {
  keep_apart(call, job);
  constexpr bool may_be_left = !std::is_same_v<Layout, Kokkos::LayoutRight>;
  constexpr bool may_be_right = !std::is_same_v<Layout, Kokkos::LayoutLeft>;
  if constexpr (may_be_left) {
    if (!may_be_right || is_left(job.inputs.head, job.grid.extent)) {
      return run_in_order<LeftOrder>(call, job);
    }
  }
  if constexpr (may_be_right) run_in_order<RightOrder>(call, job);
}

template <class Exec, class Op, class Reductions, class... Ins, class... Outs>
void run_stencil(Call<Exec>& call, const std::tuple<Ins...>& ins, const std::tuple<Outs...>& outs,
                 const Op& op, const Reductions& totals, const Options& options) {
  const auto& first = view_in(std::get<0>(ins));
  const Cell extent = extents_of(call.name(), first);
  const Grid grid = checked_grid(call.name(), extent, Op::radius, options);
  const auto input_of = [&](const auto& operand) {
    using In = InputFor<Op, std::remove_cvref_t<decltype(operand)>>;
    const auto volume = checked_volume<Access::read>(call, view_in(operand), extent);
    return In{{volume.data, volume.stride},
              image::saturate<typename In::value_type>(options.border_value)};
  };
  const auto inputs =
      std::apply([&](const auto&... each) { return list_of(input_of(each)...); }, ins);
  const auto outputs = std::apply(
      [&](const auto&... each) {
        if constexpr (sizeof...(each) == 0) {
          return NoOutputs{};
        } else {
          return list_of(checked_volume<Access::write>(call, each, extent)...);
        }
      },
      outs);
  using Work = Job<Op, std::remove_const_t<decltype(outputs)>, Reductions, InputFor<Op, Ins>...>;
  static_assert(image::channels_of<typename Work::Result> == Work::output_count + Work::term_count,
                "A stencil returns one value for each output, and then one for each reduction.");
  run_job<typename std::remove_cvref_t<decltype(first)>::array_layout>(
      call, Work{totals, grid, inputs, outputs, op});
}

}  // namespace tilework::stencil::detail
