// NaN and infinity, even where the compiler was told that there are none.
#pragma once

#include <tilework/hardware/warp.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace tilework::detail {

template <class T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

/// The value that no `T` is above, or with `Top` false below. To a compiler that assumes finite
/// numbers, a comparison with infinity is undefined.
template <class T, bool Top>
constexpr T end_of_range = [] {
  using Limits = std::numeric_limits<T>;
  if constexpr (Limits::has_infinity && !assumes_finite) {
    return Top ? Limits::infinity() : -Limits::infinity();
  } else {
    return Top ? Limits::max() : Limits::lowest();
  }
}();

inline constexpr std::uint64_t infinity_bits = 0x7ff0000000000000;
inline constexpr double end_of_finite = std::numeric_limits<double>::max();

/// The bits of a number without its sign. A compiler may assume nothing about a volatile.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t magnitude_bits(double value) {
  const volatile auto bits = bits_as<std::uint64_t>(value);
  return bits & ~std::uint64_t{0} >> 1;
}

KOKKOS_FORCEINLINE_FUNCTION bool is_finite(double value) {
  // A volatile would give a GPU's kernel a stack.
  return assumes_finite ? magnitude_bits(value) < infinity_bits : std::fabs(value) <= end_of_finite;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_nan([[maybe_unused]] const T& value) {
  if constexpr (!std::is_floating_point_v<T>) {
    return false;
  } else if constexpr (assumes_finite) {
    return magnitude_bits(static_cast<double>(value)) > infinity_bits;
  } else {
    return value != value;  // NOLINT(misc-redundant-expression)
  }
}

/// `chosen`, or a NaN if `a` or `b` is one. `chosen` is `a` where their comparison was false, as it
/// is with any NaN, unless the compiler has turned it round.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T unless_nan(const T& chosen, const T& a, const T& b) {
  return is_nan(b) ? b : assumes_finite && is_nan(a) ? a : chosen;
}

}  // namespace tilework::detail
