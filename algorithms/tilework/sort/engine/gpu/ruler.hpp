// Rulers, which give each key a digit that rises with it, by cutting a range into equal parts.
//
// A ruler gets a key in both forms, and reads one. The compiler drops the work for the other.
#pragma once

#include <tilework/hardware/pack.hpp>
#include <tilework/sort/engine/gpu/bounds.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace tilework::detail::sorting::on_gpu {

/// Cuts the range of the bits, in which the keys must lie.
template <class Bits>
struct BitRuler {
  static constexpr int below_top = 8 * sizeof(Bits) - 32;

  Bits low;
  int shift;  ///< It moves the highest bit that differs to the top.
  std::uint32_t scale;
  std::uint32_t factor;  ///< With these, keys of 32 bits are moved there by one multiply-add.
  std::uint32_t offset;

  /// There are fewer than 2^16 digits. Of 32 or more, all but one in 32 are used.
  KOKKOS_FORCEINLINE_FUNCTION static BitRuler of(Bounds<Bits> bounds, std::uint32_t digits) {
    const Bits span = bounds.high - bounds.low;
    const int shift = 8 * sizeof(Bits) - 1 - highest_bit(span | 1);
    const Bits last = span << shift | ((Bits{1} << shift) - 1);
    return {bounds.low, shift, (digits << 16) / (std::uint32_t(last >> (below_top + 16)) + 1),
            opaque(1U << shift % 32), opaque(std::uint32_t(0 - (bounds.low << shift)))};
  }

  /// The `nudge` for each of `count` places that spreads equal keys over the digits between theirs
  /// and the next key's.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t nudge_for(std::uint32_t count) const {
    return shift > below_top + 16 ? (1U << (shift - below_top)) / count : 0;
  }

  template <class Key>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(Key, Bits bits,
                                                       std::uint32_t nudge = 0) const {
    const auto top = static_cast<std::uint32_t>(
        below_top == 0 ? bits * factor + offset : (bits - low) << shift >> below_top);
    return multiply_high(top + nudge, scale);
  }
};

/// Cuts the logarithms of integers' distances from the least, which counts and ranks crowd.
template <class Bits>
struct LogRuler {
  Bits flip;  ///< All ones if the order is descending, and so the least integer comes last.
  Bits least;
  std::uint32_t scale;
  std::uint32_t last;

  template <class Order>
  KOKKOS_FORCEINLINE_FUNCTION bool fit(const Order& order, Bounds<Bits> bounds,
                                       std::uint32_t digits) {
    flip = 0 - Bits{order.flip & 1U};
    least = (flip == 0 ? bounds.low : bounds.high) ^ flip;
    scale = (digits << 16) / ((logarithm(bounds.high - bounds.low) >> 16) + 1);
    last = digits - 1;
    return true;
  }

  /// The bits of a `float` rise about as its logarithm does.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t logarithm(Bits distance) {
    return bits_as<std::uint32_t>(static_cast<float>(distance) + 1) - bits_as<std::uint32_t>(1.0F);
  }

  template <class Key>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(Key, Bits bits) const {
    const std::uint32_t digit = multiply_high(logarithm((bits ^ flip) - least), scale);
    return flip == 0 ? digit : last - digit;
  }
};

/// Whether the keys are the bits of a `float` or a `double`.
template <class Order>
inline constexpr bool has_real_keys = Order::is_floating && sizeof(typename Order::Key) >= 4;

template <class Bits>
using RealOf = std::conditional_t<sizeof(Bits) == 4, float, double>;

/// Cuts the range of floating-point values, whose bits would crowd the largest exponents.
template <class Bits>
struct ValueRuler {
  using Real = RealOf<Bits>;
  static constexpr Bits binade = Bits{1} << (std::numeric_limits<Real>::digits - 1);
  static constexpr Bits infinity = top_bit<Bits> - binade;

  Real slope;
  Real bias;
  Real last;

  // The bits decide what is finite, since -ffast-math takes everything to be.
  KOKKOS_FORCEINLINE_FUNCTION static Bits magnitude(Bits key) { return key & ~top_bit<Bits>; }

  /// Returns false, and is of no use, where values are no better than bits or would overflow.
  template <class Order>
  KOKKOS_FORCEINLINE_FUNCTION bool fit(const Order& order, Bounds<Bits> bounds,
                                       std::uint32_t digits) {
    const Bits low = order.key(bounds.low);
    const Bits high = order.key(bounds.high);
    const Bits largest = greater(magnitude(low), magnitude(high));
    const bool is_moderate = largest > 32 * binade && largest < infinity - 32 * binade;
    // Bits are as even as values under one exponent, and a narrow range would be lost in `bias`.
    const bool is_wide = (low ^ high) >= binade && bounds.high - bounds.low > digits * 8;
    if (!is_moderate || !is_wide) return false;
    slope = Real(digits) / (bits_as<Real>(high) - bits_as<Real>(low));
    bias = -bits_as<Real>(low) * slope;
    last = Real(digits - 1);
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t nudge_for(std::uint32_t) const { return 0; }

  // One explicit operation rounds alike wherever it is compiled.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(Bits key, Bits, std::uint32_t = 0) const {
    const Real place =
        std::fmin(std::fmax(std::fma(bits_as<Real>(key), slope, bias), Real{0}), last);
    return static_cast<std::uint32_t>(magnitude(key) > infinity ? last : place);
  }
};

/// The ruler that may suit the keys better than that of their bits, if there is one.
template <class Order, class Bits>
using OtherRuler =
    std::conditional_t<has_real_keys<Order>, ValueRuler<Bits>,
                       std::conditional_t<Order::is_floating, BitRuler<Bits>, LogRuler<Bits>>>;

/// The ruler of bits, or `Other`.
template <class Bits, class Other>
class EitherRuler {
  static constexpr bool has_other = !std::is_same_v<Other, BitRuler<Bits>>;

 public:
  template <class Order>
  KOKKOS_FORCEINLINE_FUNCTION EitherRuler([[maybe_unused]] const Order& order, Bounds<Bits> bounds,
                                          std::uint32_t digits, [[maybe_unused]] bool prefers_other)
      : of_bits_(BitRuler<Bits>::of(bounds, digits)) {
    if constexpr (has_other) is_other_ = prefers_other && other_.fit(order, bounds, digits);
  }

  /// Calls `body(ruler)`, so that the choice stands outside its loop.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void visit(const Body& body) const {
    if constexpr (has_other) {
      if (is_other_) return body(other_);
    }
    body(of_bits_);
  }

 private:
  BitRuler<Bits> of_bits_;
  Other other_{};
  bool is_other_ = false;
};

/// A ruler for keys that may lie outside its bounds, and then get the first or the last digit.
template <class Order, class Bits>
struct OpenRuler {
  Order order;
  Bounds<Bits> bounds;
  EitherRuler<Bits, OtherRuler<Order, Bits>> ruler;

  KOKKOS_FORCEINLINE_FUNCTION static OpenRuler of(const Order& order, Bounds<Bits> bounds,
                                                  std::uint32_t digits, bool prefers_other) {
    return {order, bounds, {order, bounds, digits, prefers_other}};
  }

  /// Calls `body(digit_of)`, with a function of a key.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void visit(const Body& body) const {
    ruler.visit([&](const auto& chosen) TILEWORK_INLINE_ON_DEVICE {
      body([&](typename Order::Key key)
               TILEWORK_INLINE_ON_DEVICE { return chosen(key, bounds.clamp(order.bits(key))); });
    });
  }

  /// The part of `all` whose keys get `digit`, which some do.
  KOKKOS_FORCEINLINE_FUNCTION Bounds<Bits> bounds_of(std::uint32_t digit, Bounds<Bits> all) const {
    Bounds<Bits> first = all;
    Bounds<Bits> last = all;
    visit([&](const auto& digit_of) TILEWORK_INLINE_ON_DEVICE {
      while (first.low < first.high || last.low < last.high) {
        const Bits below = first.low + (first.high - first.low) / 2;
        const Bits above = last.high - (last.high - last.low) / 2;
        first = digit_of(order.key(below)) < digit ? Bounds<Bits>{below + 1, first.high}
                                                   : Bounds<Bits>{first.low, below};
        last = digit_of(order.key(above)) > digit ? Bounds<Bits>{last.low, above - 1}
                                                  : Bounds<Bits>{above, last.high};
      }
    });
    return {first.low, last.high};
  }
};

}  // namespace tilework::detail::sorting::on_gpu
