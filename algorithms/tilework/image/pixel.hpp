// Pixels, and the arithmetic on their channels that gives the same bits on every backend.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/hardware/byte_pair.hpp>
#include <tilework/hardware/compiler.hpp>
#include <tilework/hardware/nan.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace tilework::image {

/// The channels of one pixel. A pixel of one channel is a plain number.
template <class T, int Channels>
struct Pixel {
  T channel[Channels];

  KOKKOS_FORCEINLINE_FUNCTION constexpr T& operator[](int i) { return channel[i]; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr const T& operator[](int i) const { return channel[i]; }
};

namespace detail {

// Lets image code name the foundation's internals as its own.
using namespace tilework::detail;

template <class Value>
struct PixelTraits {
  using Scalar = Value;
  static constexpr int channels = 1;
};

template <class T, int Channels>
struct PixelTraits<Pixel<T, Channels>> {
  using Scalar = T;
  static constexpr int channels = Channels;
};

template <class T>
inline constexpr T lowest = std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T highest = std::numeric_limits<T>::max();

}  // namespace detail

/// The type of one channel of a pixel or number.
template <class Value>
using ScalarOf = typename detail::PixelTraits<std::remove_cvref_t<Value>>::Scalar;

template <class Value>
inline constexpr int channels_of = detail::PixelTraits<std::remove_cvref_t<Value>>::channels;

/// A `T` for one channel, and a `Pixel` for more.
template <class T, int Channels>
using PixelOf = std::conditional_t<Channels == 1, T, Pixel<T, Channels>>;

/// The floating-point type that holds every `T` exactly.
template <class T>
using RealFor = std::conditional_t<sizeof(T) <= 2 || std::is_same_v<T, float>, float, double>;

/// The brightest value of a channel: the largest integer, or 1.
template <class T>
inline constexpr T white = std::is_floating_point_v<T> ? T(1) : detail::highest<T>;

/// Channel `i` of a pixel; a number is its own only channel.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION constexpr auto& channel(Value& value, [[maybe_unused]] int i) {
  if constexpr (std::is_same_v<std::remove_const_t<Value>, ScalarOf<Value>>) {
    return value;
  } else {
    return value[i];
  }
}

using tilework::detail::greater;
using tilework::detail::lesser;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

/// a·b + c with one rounding. Compilers fuse `a * b + c` on some machines and not on others.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real multiply_add(Real a, Real b, Real c) {
  if constexpr (std::is_same_v<Real, float>) {
    return ::fmaf(a, b, c);
  } else {
    return ::fma(a, b, c);
  }
}

namespace detail {

// Adding 1.5·2^mantissa leaves the rounded value in the low bits. Unlike rint() and comparisons of
// floats, this vectorises under the compilers' default flags.
template <class To, class Real>
KOKKOS_FORCEINLINE_FUNCTION To round_and_saturate(Real value) {
  constexpr bool is_float = std::is_same_v<Real, float>;
  using Bits = std::conditional_t<is_float, std::int32_t, std::int64_t>;
  constexpr Real shift = is_float ? 0x1.8p23 : 0x1.8p52;
  constexpr auto zero = static_cast<Bits>(is_float ? 0x4B400000 : 0x4338000000000000);
  const Bits unless_nan = -Bits(!tilework::detail::is_nan(value));
  const auto bits = bits_as<Bits>(bits_as<Real>(bits_as<Bits>(value) & unless_nan) + shift);
  return static_cast<To>(clamped<Bits>(bits, zero + lowest<To>, zero + highest<To>) - zero);
}

}  // namespace detail

/// Converts a number to the nearest `To`, with ties to even. NaN becomes the integer 0.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To saturate(From value) {
  if constexpr (std::is_same_v<To, From> || std::is_floating_point_v<To>) {
    return static_cast<To>(value);
  } else if constexpr (std::is_floating_point_v<From>) {
    static_assert(sizeof(To) <= 4, "Floating-point results do not convert to 64-bit integers.");
    using Real = std::conditional_t<sizeof(To) == 4, double, From>;
    return detail::round_and_saturate<To>(static_cast<Real>(value));
  } else {
    if constexpr (std::int64_t{detail::lowest<From>} < std::int64_t{detail::lowest<To>}) {
      value = greater<From>(value, detail::lowest<To>);
    }
    if constexpr (std::uint64_t{detail::highest<From>} > std::uint64_t{detail::highest<To>}) {
      value = lesser<From>(value, detail::highest<To>);
    }
    return static_cast<To>(value);
  }
}

namespace detail {

/// A cast that leaves a `BytePair` as it is, for operators that accept both.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION auto as(From value) {
  if constexpr (std::is_same_v<From, BytePair>) {
    return value;
  } else {
    return static_cast<To>(value);
  }
}

/// The pixel whose channels lie `apart` from each other, from `first` on.
template <int Channels, class T, class Distance>
KOKKOS_FORCEINLINE_FUNCTION PixelOf<T, Channels> gather(const T* first, Distance apart) {
  PixelOf<T, Channels> pixel;
  TILEWORK_UNROLL_TAPS
  for (int c = 0; c < Channels; ++c) channel(pixel, c) = first[c * apart];
  return pixel;
}

template <int Channels, class T>
KOKKOS_FORCEINLINE_FUNCTION PixelOf<T, Channels> uniform_pixel(T value) {
  PixelOf<T, Channels> pixel;
  TILEWORK_UNROLL_TAPS
  for (int c = 0; c < Channels; ++c) channel(pixel, c) = value;
  return pixel;
}

/// The reverse of `gather`, with conversion.
template <class T, class Distance, class Value>
KOKKOS_FORCEINLINE_FUNCTION void scatter(T* first, Distance apart, const Value& pixel) {
  TILEWORK_UNROLL_TAPS
  for (int c = 0; c < channels_of<Value>; ++c) first[c * apart] = saturate<T>(channel(pixel, c));
}

}  // namespace detail
}  // namespace tilework::image
