// What an image operator is, and how operators combine.
//
// A local operator has `radius_x` and `radius_y`, and an `operator()` that takes one window for
// each input and returns a pixel. It may also have these static members:
//   per_channel  true: the windows give numbers, and it is called for each channel.
//   shrink       n: it is called at every n-th column of every n-th row.
//   channels     the only number of input channels that it compiles for.
//   packs_bytes  true: it maps bytes to bytes, and works on a BytePair too.
//   looks_up     true: it indexes a table by its pixels, which a CPU does faster without vectors.
//   ignores_place  true: it has no neighbours, and never asks for its column or row.
// Where a CPU is faster with another form of it, `on_cpu()` returns that.
// An operator that depends on the input's channel type T has `for_type<T>()`, which returns
// another. One that rounds its result to T has `into<Out>()`, which returns the operator to use
// where it comes last and the output has other channels.
// Any operator may be `per_channel`, if it is the same as a call for each channel.
#pragma once

#include <tilework/image/border.hpp>

#include <type_traits>

namespace tilework::image {

/// The base of every operator.
struct Operator {};

/// The base of an operator whose radii are known at compile time.
template <int RadiusX, int RadiusY = RadiusX>
struct Local : Operator {
  static_assert(RadiusX >= 0 && RadiusY >= 0, "A radius cannot be negative.");
  static constexpr int radius_x = RadiusX;
  static constexpr int radius_y = RadiusY;
};

using Pointwise = Local<0>;

/// The base of an operator whose radii are known at run time.
struct RuntimeLocal : Operator {
  RuntimeLocal(int x, int y) : radius_x(x), radius_y(y) {}
  int radius_x;
  int radius_y;
};

/// The type of one channel of the pixels in a window.
template <class Window>
using ScalarIn = ScalarOf<decltype(std::declval<const Window&>()(0, 0))>;

/// In a chain, ends one kernel and starts the next.
struct Cut : Operator {};

template <class First, class Second>
struct Chain : Operator {
  First first;
  Second second;
};

/// `second` on the result of `first`. The border rule applies to that result too.
template <class First, class Second>
requires std::is_base_of_v<Operator, First> && std::is_base_of_v<Operator, Second>
auto operator|(const First& first, const Second& second) {
  return Chain<First, Second>{{}, first, second};
}

/// The same chain with a kernel for each operator, and images between them.
template <class Op>
Op staged(const Op& op) {
  return op;
}

template <class First, class Second>
auto staged(const Chain<First, Second>& chain) {
  return staged(chain.first) | Cut{} | staged(chain.second);
}

namespace detail {

template <class Op>
concept HasStaticRadii = std::is_pointer_v<decltype(&Op::radius_x)>;

struct Radii {
  int x;
  int y;
};

/// The radii of `Op`, or `room` where they are known only at run time.
template <class Op>
constexpr Radii radii_within([[maybe_unused]] int room) {
  if constexpr (HasStaticRadii<Op>) {
    return {Op::radius_x, Op::radius_y};
  } else if constexpr (requires { requires Op::is_line; }) {
    return {Op::is_downwards ? 0 : room, Op::is_downwards ? room : 0};
  } else {
    return {room, room};
  }
}

template <class Op>
concept IsPerChannel = Op::per_channel;

template <class Op>
concept PacksBytes = Op::packs_bytes;

template <class Op>
concept LooksUp = Op::looks_up;

template <class Op>
concept IgnoresPlace = Op::ignores_place;

template <class Op>
auto cpu_form(const Op& op) {
  if constexpr (requires { op.on_cpu(); }) {
    return op.on_cpu();
  } else {
    return op;
  }
}

/// Whether it gives the same bits with the rows and columns of its window exchanged.
template <class Op>
inline constexpr bool is_symmetric = IgnoresPlace<Op>;

/// Whether it is two `Passes` from bytes to bytes, of which the first is a weighted sum down.
template <class Op>
inline constexpr bool is_mean_of_bytes = false;

/// Of bytes, the operator is `Op::Weights::mean`, and of 16 bits or floats it weighs by `Op::red`,
/// `green` and `blue`. A CPU may have instructions for these.
template <class Op>
inline constexpr bool is_weighted_mean = false;

/// The same, where it indexes `op.table` by one channel.
template <class Op>
inline constexpr bool is_table_look_up = false;

template <class Op>
inline constexpr int shrink_of = 1;

template <class Op>
requires(Op::shrink > 1) inline constexpr int shrink_of<Op> = Op::shrink;

/// The channel type of an operator that keeps `T`, but need not round for an output of `Out`.
template <class T, class Out>
using Unrounded =
    std::conditional_t<std::is_integral_v<T> && std::is_floating_point_v<Out>, Out, T>;

/// An operator that sees its whole input. It has `Result<T>`, its channel type for an input of `T`,
/// and `run(pipeline, input, destination)`, which queues its kernels. If its result has another
/// size, `result_size(is_transposed)` gives the width and height.
struct Global : Operator {};

/// One operator in two passes, with no border between: `last` sees what `before` makes of the
/// positions outside the image. The static members of `last` hold for both.
template <class Before, class Last>
struct Passes : Local<Before::radius_x + Last::radius_x, Before::radius_y + Last::radius_y> {
  static constexpr bool per_channel = IsPerChannel<Last>;
  static constexpr bool packs_bytes = PacksBytes<Last>;
  static constexpr int shrink = shrink_of<Last>;

  Before before;
  Last last;

  template <class Window>
  struct BeforeWindow {
    const Before& before;
    const Window& input;

    KOKKOS_FORCEINLINE_FUNCTION auto operator()(int dx, int dy) const {
      return before([this, dx, dy](int i, int j) { return input(dx + i, dy + j); });
    }
  };

  /// The definition. The tuned executors compute each result of `before` only once.
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    return last(BeforeWindow<Window>{before, window});
  }
};

template <class Op>
inline constexpr bool is_passes = false;
template <class Before, class Last>
inline constexpr bool is_passes<Passes<Before, Last>> = true;

template <class Before, class Last>
Passes<Before, Last> passes(const Before& before, const Last& last) {
  return {{}, before, last};
}

/// Folds a window of any size row by row, or downwards column by column, so that an executor can
/// take many pixels through each tap. A line is one such row or column. `Rule` has `start()`,
/// `add(total, value, tap)` and `finish(total)`, and `is_idempotent` if a value may be added twice
/// and `finish` does nothing.
template <class Rule, bool IsLine = false, bool IsDownwards = false>
struct Fold : RuntimeLocal {
  static constexpr bool per_channel = true;
  static constexpr bool is_line = IsLine;
  static constexpr bool is_downwards = IsDownwards;

  using Total = decltype(std::declval<Rule>().start());

  Rule rule;

  TILEWORK_CALLS_EITHER_SIDE
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_tap(const Visit& visit) const {
    const int along = IsDownwards ? radius_y : radius_x;
    const int beside = IsLine ? 0 : IsDownwards ? radius_x : radius_y;
    int tap = 0;
    int j = -beside;
    // Loops that are sure to run once let a compiler keep many totals in registers.
    do {
      int i = -along;
      do visit(IsDownwards ? j : i, IsDownwards ? i : j, tap++);
      while (++i <= along);
    } while (++j <= beside);
  }

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    auto total = rule.start();
    for_each_tap([&](int dx, int dy, int tap) { total = rule.add(total, window(dx, dy), tap); });
    return rule.finish(total);
  }
};

template <class Rule>
Fold<Rule, true> row_fold(int size, const Rule& rule) {
  return {{size / 2, 0}, rule};
}

template <class Rule>
Fold<Rule, true, true> column_fold(int size, const Rule& rule) {
  return {{0, size / 2}, rule};
}

template <class Op>
inline constexpr bool is_fold = false;
template <class Rule, bool IsLine, bool IsDownwards>
inline constexpr bool is_fold<Fold<Rule, IsLine, IsDownwards>> = true;

}  // namespace detail
}  // namespace tilework::image
