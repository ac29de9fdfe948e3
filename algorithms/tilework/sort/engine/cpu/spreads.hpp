// Other ways to read keys than by their order's bits, each of which is faster where it applies.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/sort/engine/cpu/digits.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting::on_cpu {

/// The order of all numbers with the sign of `key`, which is that of integers.
template <class Bits>
IntegerOrder<Bits> order_on_side_of(const FloatOrder<Bits>& order, Bits key) {
  return IntegerOrder<Bits>::of(false, ((key ^ order.flip) & top_bit<Bits>) != 0);
}

/// Whether that order holds for a range in its own bits: there is one sign, and no NaN.
template <class Bits>
bool is_on_one_side(const FloatOrder<Bits>& order, const IntegerOrder<Bits>& side,
                    const Survey<Bits>& range) {
  const Bits ends[] = {side.key(range.low), side.key(range.high)};
  return ((ends[0] ^ ends[1]) & top_bit<Bits>) == 0 &&
         Bits(std::max(ends[0], ends[1]) & ~top_bit<Bits>) <= order.infinity;
}

/// So many keys are read to choose a spread.
inline constexpr std::size_t spread_probes = 16;

/// Spreads keys over buckets by their value. By their bits, uniform or normal numbers would crowd
/// the few buckets of the largest exponents. Keys that differ may get the same `bits`.
template <class Stored>
class FixedPoint {
  using Real = std::conditional_t<sizeof(Stored) == 8, double, float>;
  using Signed = std::make_signed_t<Stored>;
  static constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
  static constexpr Signed bias = std::numeric_limits<Real>::max_exponent - 1;
  static constexpr Stored sign = top_bit<Stored>;

 public:
  using Key = Stored;
  using Bits = std::uint32_t;

  /// Leaves room for twice the largest magnitude in the range, which becomes at most 2^30.
  FixedPoint(const FloatOrder<Key>& order, const Survey<Key>& range)
      : order_(order),
        top_exponent_(std::max(exponent(order.key(range.low)), exponent(order.key(range.high))) +
                      2),
        scale_exponent_(2 * bias + 30 - top_exponent_) {}

  /// Whether the range has many exponents, and the largest few are those of most keys.
  bool suits(const Survey<Key>& range, const Key* keys, std::size_t size) const {
    if (range.span() >> fraction_bits < 3 || std::max(top_exponent_, scale_exponent_) > 2 * bias) {
      return false;
    }
    std::size_t large = 0;
    for (std::size_t i = 0; i < spread_probes; ++i) {
      large += exponent(keys[size / spread_probes * i]) + 7 > top_exponent_ ? 1 : 0;
    }
    return large > spread_probes / 2;
  }

  Survey<Bits> of(const Survey<Key>& range) const {
    return {bits(order_.key(range.low)), bits(order_.key(range.high)), false};
  }

  /// The one product, of a finite number and a power of two, is the same under any compiler flags.
  TILEWORK_HOST_INLINE Bits bits(Key key) const {
    const auto magnitude = Signed(key & ~sign);
    const Signed limit = top_exponent_ << fraction_bits;
    const Key limited = (key & sign) | Key(magnitude < limit ? magnitude : limit);
    const Key scale = order_.flip | Key(scale_exponent_) << fraction_bits;
    const auto value = static_cast<std::int32_t>(bits_as<Real>(limited) * bits_as<Real>(scale));
    const auto is_nan = Bits((Signed(order_.infinity) - magnitude) >> (8 * sizeof(Key) - 1));
    return (Bits(value) ^ top_bit<Bits>) | is_nan;
  }

 private:
  static Signed exponent(Key key) { return Signed(key & ~sign) >> fraction_bits; }

  FloatOrder<Key> order_;
  Signed top_exponent_;
  Signed scale_exponent_;
};

/// Spreads integers by the logarithm of their distance from one end of their range, near which
/// counts, sizes and ranks crowd. Keys that differ may get the same `bits`.
template <class Stored>
class Logarithm {
 public:
  using Key = Stored;
  using Bits = std::uint32_t;

  /// The least integers are at the range's high end if the order is descending.
  Logarithm(const IntegerOrder<Key>& order, const Survey<Key>& range)
      : order_(order),
        mirror_(0 - Bits(order.flip & 1U)),
        least_(rising(order.key(mirror_ == 0 ? range.low : range.high))),
        dropped_bits_(std::max(int(std::bit_width(range.span())) - 28, 0)),
        farthest_(lesser(Wide(all_bits<Key> - least_) >> dropped_bits_, Wide{INT32_MAX - 1})) {}

  /// Whether half of the keys lie in a small part of the range at that end.
  bool suits(const Survey<Key>& range, const Key* keys, std::size_t size) const {
    if (size < spread_probes) return false;
    std::size_t small = 0;
    for (std::size_t i = 0; i < spread_probes; ++i) {
      small += distance(keys[size / spread_probes * i]) < range.span() / 8 ? 1 : 0;
    }
    return small >= spread_probes / 2;
  }

  Survey<Bits> of(const Survey<Key>& range) const {
    return {bits(order_.key(range.low)), bits(order_.key(range.high)), false};
  }

  /// The bits of a `float` rise about as its logarithm does.
  TILEWORK_HOST_INLINE Bits bits(Key key) const {
    const auto limited = std::int32_t(lesser(distance(key) >> dropped_bits_, farthest_));
    return bits_as<Bits>(static_cast<float>(limited + 1)) ^ mirror_;
  }

 private:
  using Wide = std::conditional_t<sizeof(Key) == 8, std::uint64_t, std::uint32_t>;

  TILEWORK_HOST_INLINE Key rising(Key key) const {
    return order_.bits(key) ^ Key(std::int32_t(mirror_));
  }

  TILEWORK_HOST_INLINE Wide distance(Key key) const {
    return Wide{greater(rising(key), least_)} - least_;
  }

  IntegerOrder<Key> order_;
  Bits mirror_;
  Key least_;
  int dropped_bits_;
  Wide farthest_;
};

/// Calls `body(spread, range)` with the order that spreads the keys more evenly, and their range in
/// its bits.
template <class Order, class Key, class Body>
TILEWORK_HOST_INLINE void with_even_spread(const Order& order, const Survey<Key>& range,
                                           [[maybe_unused]] const Key* keys,
                                           [[maybe_unused]] std::size_t size, const Body& body) {
  if constexpr (sizeof(Key) >= (Order::is_floating ? 4 : 2)) {
    const std::conditional_t<Order::is_floating, FixedPoint<Key>, Logarithm<Key>> other(order,
                                                                                        range);
    if (other.suits(range, keys, size)) return body(other, other.of(range));
  }
  body(order, range);
}

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
