// The order of numeric keys, as unsigned integers that compare in the same way.
//
// The direction and the sign are data, so one compiled sort serves all integers of a width.
#pragma once

#include <tilework/hardware/warp.hpp>

#include <cstdint>
#include <type_traits>

namespace tilework::detail::sorting {

template <std::size_t Bytes>
using Unsigned = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

template <class Bits>
inline constexpr Bits top_bit = Bits{1} << (8 * sizeof(Bits) - 1);
template <class Bits>
inline constexpr Bits all_bits = static_cast<Bits>(~Bits{0});

/// For integers, which are read as the unsigned type `Stored`.
template <class Stored>
struct IntegerOrder {
  using Key = Stored;
  using Bits = Unsigned<sizeof(Key)>;
  static constexpr bool is_floating = false;

  Bits flip;

  static IntegerOrder of(bool is_signed, bool is_descending) {
    return {
        static_cast<Bits>((is_signed ? top_bit<Bits> : 0) ^ (is_descending ? all_bits<Bits> : 0))};
  }

  KOKKOS_FORCEINLINE_FUNCTION Bits bits(Key key) const { return key ^ flip; }
  KOKKOS_FORCEINLINE_FUNCTION Key key(Bits bits) const { return bits ^ flip; }

  /// Whether `key(bits(key))` is `key`. Keys that are, and compare equal, cannot be told apart.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_canonical(Key) { return true; }
};

/// For IEEE numbers. The zeros are equal, and so are all NaNs, which come last in both directions.
/// Only integer instructions decide, so no compiler flag can change the order.
template <class Stored>
struct FloatOrder {
  using Key = Stored;
  using Bits = Unsigned<sizeof(Key)>;
  static constexpr bool is_floating = true;
  static constexpr Bits sign = top_bit<Bits>;

  Bits flip;  ///< The sign bit if the order is descending.
  Bits infinity;

  static FloatOrder of(int fraction_bits, bool is_descending) {
    return {is_descending ? sign : Bits{0}, static_cast<Bits>(sign - (Bits{1} << fraction_bits))};
  }

  KOKKOS_FORCEINLINE_FUNCTION Bits bits(Key key) const {
    const auto raw = bits_as<Bits>(key);
    const Bits magnitude = raw & (sign - 1);
    const Bits is_below = sign_mask(raw ^ flip);
    const Bits is_nan = sign_mask(infinity - magnitude);
    return (((magnitude ^ is_below) - is_below) ^ sign) | is_nan;
  }

  KOKKOS_FORCEINLINE_FUNCTION Key key(Bits bits) const {
    const Bits number = bits ^ sign;
    const Bits is_below = sign_mask(number);
    const Bits magnitude = (number ^ is_below) - is_below;
    return bits_as<Key>(
        static_cast<Bits>(magnitude | (sign & ((number ^ sign_mask(flip)) - sign_mask(flip)))));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_canonical(Key key) const {
    const auto raw = bits_as<Bits>(key);
    return raw != sign && (raw & (sign - 1)) <= infinity;
  }

 private:
  /// All ones if the top bit is set. CPUs vectorise this where they would not a condition.
  KOKKOS_FORCEINLINE_FUNCTION static Bits sign_mask(Bits bits) {
    return static_cast<std::make_signed_t<Bits>>(bits) >> (8 * sizeof(Bits) - 1);
  }
};

}  // namespace tilework::detail::sorting
