// Separable filters with small whole-number taps, which are exact for integers.
#pragma once

#include <tilework/image/operator.hpp>

#include <cstdint>
#include <utility>

namespace tilework::image::detail {

/// Symmetric taps, from the centre outwards.
template <int Centre, int... Outer>
struct Taps {
  static constexpr int radius = sizeof...(Outer);
  static constexpr int total = Centre + 2 * (0 + ... + Outer);

  /// The weighted sum of `value(offset)`.
  template <class Sum, class Read>
  KOKKOS_FORCEINLINE_FUNCTION static auto sum(const Read& value) {
    return sum_of_pairs<Sum>(as<Sum>(value(0)), [&](int offset) {
      return as<Sum>(value(-offset)) + as<Sum>(value(offset));
    });
  }

  /// The same from the centre, and the sum of the two values at each distance from it.
  template <class Sum, class Value, class Read>
  KOKKOS_FORCEINLINE_FUNCTION static auto sum_of_pairs(Value centre, const Read& pair) {
    auto result = as<Sum>(centre * Sum{Centre});
    int offset = 0;
    ((result = as<Sum>(result + pair(++offset) * Sum{Outer})), ...);
    return result;
  }
};

/// A type that holds the sum of `Count` values of `T`, and half of `Count` more.
template <class T, std::int64_t Count>
using SumOf = std::conditional_t < std::is_floating_point_v<T>,
      T,
      std::conditional_t<
          std::is_same_v<T, std::uint8_t> && Count <= 256, std::uint16_t,
          std::conditional_t<sizeof(T) <= 2 && Count<(1 << 15), std::int32_t, std::int64_t>>>;

/// `sum / Divisor` as the nearest `T`; halves round up.
template <class T, class Sum, int Divisor, class Value>
KOKKOS_FORCEINLINE_FUNCTION auto quotient(Value sum) {
  if constexpr (std::is_floating_point_v<Sum>) {
    return sum * (T{1} / Divisor);
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(sum) / Divisor;  // A reciprocal could miss a whole number.
  } else if constexpr (std::is_unsigned_v<T>) {
    using Unsigned = std::make_unsigned_t<Sum>;
    return as<T>(as<Unsigned>(sum + Sum{Divisor / 2}) / Unsigned{Divisor});
  } else {
    // Shifted up to non-negative numbers, whose division rounds down.
    using Unsigned = std::make_unsigned_t<Sum>;
    const auto shifted = static_cast<Unsigned>(sum + Divisor / 2 - Sum{lowest<T>} * Divisor);
    return static_cast<T>(static_cast<Sum>(shifted / Divisor) + lowest<T>);
  }
}

template <class T, class Weights>
struct ColumnSum : Local<0, Weights::radius> {
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    return Weights::template sum<SumOf<T, Weights::total>>([&](int dy) { return window(0, dy); });
  }
};

/// `RowMean` of bytes whose sum needs 20 bits, in lanes of 16. It sums the sixteenths of the
/// columns, and finds what those leave out from the low bits of the whole sum.
template <class Weights>
struct ShortRowMean : Local<Weights::radius, 0> {
  static_assert(Weights::total == 64);

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION std::uint8_t operator()(const Window& window) const {
    using Short = std::uint16_t;
    const auto pair = [&](int dx) { return Short(window(-dx, 0) + window(dx, 0)); };
    const Short wrapped = Weights::template sum_of_pairs<Short>(window(0, 0), pair);
    const Short sixteenths = Weights::template sum_of_pairs<Short>(
        Short(window(0, 0) >> 4), [&](int dx) { return Short(pair(dx) >> 4); });
    const auto rest = static_cast<Short>(wrapped - 16 * sixteenths);
    return static_cast<Short>(sixteenths + (rest >> 4) + 128) >> 8;
  }
};

template <class T, class Result, class Weights, int Shrink>
struct RowMean : Local<Weights::radius, 0> {
  static constexpr int divisor = Weights::total * Weights::total;
  using Sum = SumOf<T, divisor>;
  static constexpr bool per_channel = true;
  static constexpr bool packs_bytes =
      std::is_same_v<Sum, std::uint16_t> && std::is_same_v<T, Result>;
  static constexpr int shrink = Shrink;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    return quotient<Result, Sum, divisor>(
        Weights::template sum<Sum>([&](int dx) { return window(dx, 0); }));
  }

  auto on_cpu() const
      requires(std::is_same_v<T, std::uint8_t>&& std::is_same_v<T, Result>&& Weights::total == 64 &&
               Shrink == 1) {
    return ShortRowMean<Weights>{};
  }
};

template <class T, class Result, class Weights, int Shrink>
using MeanPasses = Passes<ColumnSum<T, Weights>, RowMean<T, Result, Weights, Shrink>>;

template <class T, class Result, class Weights, int Shrink>
inline constexpr bool is_symmetric<MeanPasses<T, Result, Weights, Shrink>> = std::is_integral_v<T>;

template <class Weights, int Shrink>
inline constexpr bool is_mean_of_bytes<MeanPasses<std::uint8_t, std::uint8_t, Weights, Shrink>> =
    true;

/// The mean of a window, weighted by `Weights` along each axis.
template <class Weights, int Shrink = 1, class Out = void>
struct WeightedMean : Operator {
  static constexpr bool per_channel = true;

  template <class T>
  auto for_type() const {
    return MeanPasses<T, Unrounded<T, Out>, Weights, Shrink>{};
  }

  template <class Other>
  WeightedMean<Weights, Shrink, Other> into() const {
    return {};
  }
};

}  // namespace tilework::image::detail
