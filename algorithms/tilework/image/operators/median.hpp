// Medians of squares. Those of 3 and 5 are local operators, and larger ones have their own kernels.
//
// Once the columns of a square are sorted and then its rows, the median of 3 by 3 is that of the
// rising diagonal. For 5 by 5 it is the median of three: the greatest of the diagonal above that
// one, the median of that one, and the least of the one below.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/hardware/nan.hpp>
#include <tilework/image/engine/cpu/median.hpp>
#include <tilework/image/engine/gpu/median.hpp>
#include <tilework/image/engine/list.hpp>
#include <tilework/image/operator.hpp>

namespace tilework::image {
namespace detail {

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION void order(Value& low, Value& high) {
  const Value least = lesser(low, high);
  high = greater(low, high);
  low = least;
}

/// Sorting networks. The compiler drops the steps whose results are not used.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Pixel<Value, 3> sorted(Value a, Value b, Value c) {
  order(a, b), order(b, c), order(a, b);
  return {{a, b, c}};
}

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Pixel<Value, 5> sorted(Value a, Value b, Value c, Value d, Value e) {
  order(a, b), order(d, e), order(c, e), order(c, d), order(a, d);
  order(a, c), order(b, e), order(b, d), order(b, c);
  return {{a, b, c, d, e}};
}

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value middle(Value a, Value b, Value c) {
  return sorted(a, b, c)[1];
}

/// `value`, or NaN if one of the `others` is. A network may lose a NaN, so it is looked for apart.
template <class Value, class... Others>
KOKKOS_FORCEINLINE_FUNCTION Value or_nan_of(Value value, [[maybe_unused]] Others... others) {
  if constexpr (std::is_floating_point_v<Value>) {
    return (int{is_nan(others)} | ...) != 0 ? not_a_number<Value> : value;
  } else {
    return value;
  }
}

/// The first is NaN if any of them is.
template <class... Values>
KOKKOS_FORCEINLINE_FUNCTION auto sorted_column(Values... values) {
  auto column = sorted(values...);
  column[0] = or_nan_of(column[0], values...);
  return column;
}

template <int Size>
struct SortColumn : Local<0, Size / 2> {
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    if constexpr (Size == 3) {
      return sorted_column(w(0, -1), w(0, 0), w(0, 1));
    } else {
      return sorted_column(w(0, -2), w(0, -1), w(0, 0), w(0, 1), w(0, 2));
    }
  }
};

template <class T, int Size>
struct MedianOfColumns : Local<Size / 2, 0> {
  static constexpr bool per_channel = true;
  static constexpr bool packs_bytes = std::is_same_v<T, std::uint8_t>;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    if constexpr (Size == 3) {
      const auto a = w(-1, 0), b = w(0, 0), c = w(1, 0);
      const auto median = middle(greater(greater(a[0], b[0]), c[0]), middle(a[1], b[1], c[1]),
                                 lesser(lesser(a[2], b[2]), c[2]));
      return or_nan_of(median, a[0], b[0], c[0]);
    } else {
      const auto a = w(-2, 0), b = w(-1, 0), c = w(0, 0), d = w(1, 0), e = w(2, 0);
      // Each row is folded in as soon as it is sorted, so that few values are live at once.
      const auto row = [&](int k) { return sorted(a[k], b[k], c[k], d[k], e[k]); };
      const auto r0 = row(0), r4 = row(4), r1 = row(1);
      auto above = greater(r0[3], r1[2]), below = lesser(r4[1], r1[4]);
      const auto r3 = row(3);
      above = greater(above, r3[0]), below = lesser(below, r3[2]);
      const auto second = greater(lesser(r0[4], r1[3]), lesser(r3[1], r4[0]));
      const auto third = lesser(greater(r0[4], r1[3]), greater(r3[1], r4[0]));
      const auto r2 = row(2);
      const auto median =
          middle(greater(above, r2[1]), middle(second, third, r2[2]), lesser(below, r2[3]));
      return or_nan_of(median, a[0], b[0], c[0], d[0], e[0]);
    }
  }
};

template <int Size>
struct FixedMedian : Operator {
  static constexpr bool per_channel = true;

  template <class T>
  auto for_type() const {
    return passes(SortColumn<Size>{}, MedianOfColumns<T, Size>{});
  }
};

struct Median : Global {
  static constexpr bool per_channel = true;

  template <class T>
  using Result = T;

  int size;

  template <class Pipeline, class Input, class Output>
  void run(Pipeline& pipeline, const Input& input, const Output& destination) const {
    using T = typename Input::Scalar;
    if (size == 1) return pipeline.write(input, destination);
    if (size == 3) return pipeline.run(destination, list_of(input), FixedMedian<3>{});
    if (size == 5) return pipeline.run(destination, list_of(input), FixedMedian<5>{});
    if (size > largest_median<T>) {
      refuse(pipeline.name(), "the median has a size of " + std::to_string(size) +
                                  ", but only uint8_t images can have one above " +
                                  std::to_string(largest_median<T>));
    }
    pipeline.template write_whole<T, Input::channels>(
        input.width, input.height, destination, [&](const auto& out) {
          const LargeMedian<T> median{
              input.template as<const T, any_channels>(), out.template as<T, any_channels>(),
              pipeline.boundary().border, saturate<T>(pipeline.boundary().value), size};
          if constexpr (Pipeline::executor == Executor::cpu) {
            median_on_cpu(pipeline.exec(), median);
          } else if constexpr (Pipeline::executor == Executor::gpu) {
            median_on_gpu(pipeline.exec(), median);
          } else {
            for_each_pixel(pipeline.exec(), median_label, out.width, out.height, median);
          }
        });
  }
};

}  // namespace detail

/// The median of each channel in a square of an odd size: up to 31 for `uint8_t`, and up to 7 for
/// other types, for which `apply` refuses a larger one.
inline detail::Median median(int size) {
  constexpr int largest = detail::largest_median<std::uint8_t>;
  if (size < 1 || size > largest || size % 2 == 0) {
    detail::refuse("image::median", "the size is " + std::to_string(size) +
                                        ", but must be odd and from 1 to " +
                                        std::to_string(largest));
  }
  return {{}, size};
}

/// The same for a size that is known at compile time. Those of 3 and 5 fuse with their neighbours.
template <int Size>
auto median() {
  static_assert(Size % 2 == 1 && Size >= 3 && Size <= detail::largest_median<std::uint8_t>,
                "A median has an odd size from 3 to 31.");
  if constexpr (Size >= 7) {
    return median(Size);
  } else {
    return detail::FixedMedian<Size>{};
  }
}

}  // namespace tilework::image
