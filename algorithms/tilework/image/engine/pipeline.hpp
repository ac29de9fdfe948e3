// One call's work: cuts a chain into groups that are worth fusing, and hands each to an executor.
#pragma once

#include <tilework/image/engine/cpu/executor.hpp>
#include <tilework/image/engine/gpu/executor.hpp>
#include <tilework/image/engine/plain_executor.hpp>
#include <tilework/image/engine/transposed.hpp>
#include <tilework/operands/call.hpp>

#include <optional>

namespace tilework::image::detail {

inline constexpr int most_radius = 2047;

/// The outputs of a call, before the size of its result is known.
template <class... Scalars>
struct Destination {
  /// The channel type that the result need be no finer than.
  using Scalar = std::conditional_t<std::is_void_v<WidestReal<Scalars...>>,
                                    std::common_type_t<Scalars...>, WidestReal<Scalars...>>;

  List<Surface<Scalars, any_channels>...> targets;
  std::optional<Rect> interior;
};

template <class T, int Channels>
Destination<T> destination_of(const Surface<T, Channels>& surface) {
  return {{surface.template as<T, any_channels>()}, std::nullopt};
}

/// Whether `Op` joins the kernel of `Input`, given the halo and the stages that follow it there.
template <Executor Kind, class Input, class Op>
constexpr bool fuses(int halo = 0, int stages = 1) {
  if constexpr (!is_stage<Input>) {
    return true;
  } else if constexpr (!HasStaticRadii<Op> || !HasStaticRadii<typename Input::Op>) {
    return false;
  } else {
    halo += greater(Op::radius_x, Op::radius_y);
    const bool pays = Kind == Executor::gpu ? halo <= gpu_fused_radius && stages < gpu_fused_stages
                                            : halo <= cpu_fused_radius;
    return pays && shrink_of<Op> == 1 && Input::shrink == 1 &&
           fuses<Kind, typename Input::First, typename Input::Op>(halo, stages + 1);
  }
}

template <class Op>
inline constexpr bool is_chain = false;
template <class First, class Second>
inline constexpr bool is_chain<Chain<First, Second>> = true;

template <class Op, class Out>
concept ChangesFor = !std::is_same_v<decltype(std::declval<const Op&>().template into<Out>()), Op>;

/// With `IsTransposed`, every surface has its rows and columns exchanged.
template <class Exec, Executor Kind, bool IsTransposed>
class Pipeline {
 public:
  static constexpr Executor executor = Kind;
  static constexpr GpuFamily family = family_of<Exec>;
  static constexpr bool is_transposed = IsTransposed;

  Pipeline(Call<Exec>& call, const Options& options)
      : call_(call), boundary_{options.border, options.border_value}, between_(call.scratch()) {}

  const Exec& exec() const { return call_.exec(); }
  Scratch<Exec>& scratch() { return call_.scratch(); }
  const char* name() const { return call_.name(); }
  const Boundary& boundary() const { return boundary_; }

  /// `op` on `inputs`, not yet queued.
  template <class Op, class... Inputs>
  auto stage(const Op& op, const Boundary& boundary, const Inputs&... inputs) const {
    if (!is_inside(op.radius_x, most_radius + 1) || !is_inside(op.radius_y, most_radius + 1)) {
      refuse(call_.name(), "the radii are " + std::to_string(op.radius_x) + " and " +
                               std::to_string(op.radius_y) + ", but must be from 0 to " +
                               std::to_string(most_radius));
    }
    const auto all = list_of(inputs...);
    const int width = divide_up(all.head.width, shrink_of<Op>);
    const int height = divide_up(all.head.height, shrink_of<Op>);
    if constexpr (IsTransposed) {
      return Stage<decltype(transposed(op)), Inputs...>{transposed(op), all, boundary, width,
                                                        height};
    } else {
      return Stage<Op, Inputs...>{op, all, boundary, width, height};
    }
  }

  /// Queues a stage, or the copy of a surface.
  template <class Node, class... Scalars>
  void write(const Node& node, const Destination<Scalars...>& destination) {
    const auto sink = sink_for(destination, node.width, node.height, Node::channels);
    if (sink.region.columns == 0 || sink.region.rows == 0) return;
    const auto plainly = [&](const auto& stage) {
      TakingTurns turns(scratch());
      scratch().lend_to([&] { run_plain(exec(), turns, stage, sink); });
    };
    if constexpr (!is_stage<Node> && executor == Executor::cpu) {
      copy_on_cpu(exec(), node, sink);
    } else if constexpr (!is_stage<Node>) {
      copy_region(exec(), node, sink);
    } else if constexpr (executor == Executor::cpu) {
      run_cpu(exec(), node, sink);
    } else if constexpr (executor == Executor::gpu) {
      run_gpu(exec(), node, sink, plainly);
    } else {
      plainly(node);
    }
  }

  /// Queues a copy with packed rows, in working memory.
  template <class T, int Channels>
  Surface<const T, Channels> copy_of(const Surface<const T, Channels>& input) {
    const auto copy = temporary<T, Channels>(scratch(), input.width, input.height);
    write(input, destination_of(copy));
    return copy.readable();
  }

  /// For an operator that can only `fill(surface)` its whole result, as `T`, in packed rows.
  template <class T, int Channels, class... Scalars, class Fill>
  void write_whole(int width, int height, const Destination<Scalars...>& destination,
                   const Fill& fill) {
    const Rect region = sink_for(destination, width, height, Channels).region;
    if (region.columns == 0 || region.rows == 0) return;
    if constexpr (std::is_same_v<List<Scalars...>, List<T>>) {
      const auto& target = destination.targets.head;
      if (region.columns == width && region.rows == height && target.is_packed()) {
        return fill(target.template as<T, Channels>());
      }
    }
    const auto whole = temporary<T, Channels>(scratch(), width, height);
    fill(whole);
    write(whole.readable(), destination);
  }

  /// Queues `op` and then the `rest`.
  template <class Output, class... Inputs, class Op, class... Rest>
  void run(const Output& destination, const List<Inputs...>& inputs, const Op& op,
           const Rest&... rest) {
    static_assert(
        std::is_base_of_v<Operator, Op>,
        "An operator derives from image::Local, image::Pointwise or image::RuntimeLocal.");
    using Input = typename FirstOf<Inputs...>::type;
    using T = typename Input::Scalar;
    using Out = typename Output::Scalar;
    constexpr bool is_last = sizeof...(Rest) == 0;
    if constexpr (!is_last && (std::is_same_v<Rest, Cut> && ...)) {
      run(destination, inputs, op);
    } else if constexpr (is_chain<Op>) {
      run(destination, inputs, op.first, op.second, rest...);
    } else if constexpr (is_last && !std::is_same_v<T, Out> && ChangesFor<Op, Out>) {
      run(destination, inputs, op.template into<Out>());
    } else if constexpr (requires { op.template for_type<T>(); }) {
      run(destination, inputs, op.template for_type<T>(), rest...);
    } else if constexpr (!fuses<executor, Input, Op>()) {
      const auto between = image_between<T>(inputs.head);
      write(inputs.head, destination_of(between));
      run(destination, list_of(between.readable()), op, rest...);
    } else if constexpr (std::is_same_v<Op, Cut>) {
      run(destination, inputs, rest...);
    } else if constexpr (std::is_base_of_v<Global, Op>) {
      static_assert(sizeof...(Inputs) == 1, "This operator takes one input.");
      if constexpr (is_last) {
        op.run(*this, inputs.head, destination);
      } else {
        const auto between = image_between<typename Op::template Result<T>>(inputs.head, op);
        scratch().lend_to([&] { op.run(*this, inputs.head, destination_of(between)); });
        run(destination, list_of(between.readable()), rest...);
      }
    } else {
      const auto next = spread_on_host(
          inputs, [&](const auto&... each) { return stage(op, boundary_, each...); });
      run(destination, list_of(next), rest...);
    }
  }

  template <class Output, class Input>
  void run(const Output& destination, const List<Input>& result) {
    write(result.head, destination);
  }

  /// "3 rows and 5 columns", as the caller sees them.
  static std::string describe_size(int width, int height) {
    return IsTransposed ? size_text(width, height) : size_text(height, width);
  }

  /// The part of a result of this size that `interior`, which is the caller's, asks for.
  Rect region_of(const std::optional<Rect>& interior, int width, int height) const {
    if (!interior) return {0, 0, width, height};
    const auto [column, row, columns, rows] = *interior;
    const Rect region = IsTransposed ? Rect{row, column, rows, columns} : *interior;
    if ((column | row | columns | rows) < 0 || region.columns > width - region.column ||
        region.rows > height - region.row) {
      refuse(call_.name(), "the interior has " + size_text(rows, columns) + " from row " +
                               std::to_string(row) + " and column " + std::to_string(column) +
                               ", but the whole result has " + describe_size(width, height));
    }
    return region;
  }

  void require_channels(int of_output, int of_result) const {
    if (of_output == of_result) return;
    refuse(call_.name(), "the output has " + std::to_string(of_output) +
                             " channels, but the result has " + std::to_string(of_result));
  }

 private:
  template <class... Scalars>
  Sink<Scalars...> sink_for(const Destination<Scalars...>& destination, int width, int height,
                            int channels) const {
    const Rect region = region_of(destination.interior, width, height);
    int dealt = 0;
    const auto check = [&](const auto& target) {
      dealt += target.channel_count;
      if (target.width == region.columns && target.height == region.rows) return;
      refuse(call_.name(), "the output has " + describe_size(target.width, target.height) +
                               ", but the result has " +
                               describe_size(region.columns, region.rows));
    };
    spread_on_host(destination.targets, [&](const auto&... targets) { (check(targets), ...); });
    require_channels(dealt, channels);
    return {destination.targets, region};
  }

  /// Room for what `op` makes of `like`.
  template <class T, class Like, class Op = Cut>
  Surface<T, Like::channels> image_between(const Like& like, [[maybe_unused]] const Op& op = {}) {
    if constexpr (requires { op.result_size(IsTransposed); }) {
      const auto [width, height] = op.result_size(IsTransposed);
      return temporary<T, Like::channels>(between_, width, height);
    } else {
      return temporary<T, Like::channels>(between_, like.width, like.height);
    }
  }

  Call<Exec>& call_;
  Boundary boundary_;
  TakingTurns<Scratch<Exec>> between_;
};

}  // namespace tilework::image::detail
