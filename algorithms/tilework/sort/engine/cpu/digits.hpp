// Finds the range of some keys, and divides it evenly among buckets.
#pragma once

#include <tilework/hardware/simd.hpp>
#include <tilework/sort/engine/key_order.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting::on_cpu {

/// What a reading of keys has found.
template <class Bits>
struct Survey {
  Bits low;
  Bits high;
  bool is_sorted;

  Bits span() const { return high - low; }

  /// Adds the keys that come next.
  void append(const Survey& next) {
    is_sorted = is_sorted && next.is_sorted && high <= next.low;
    low = std::min(low, next.low);
    high = std::max(high, next.high);
  }
};

/// Keys are checked for their order in blocks of this length.
inline constexpr std::size_t checked_block = 64;

/// The first i from `begin` on whose key is below the one before, or `end`. `begin` is not 0.
template <class Order>
TILEWORK_ROW_LOOP std::size_t find_descent(const Order order, const typename Order::Key* keys,
                                           std::size_t begin, std::size_t end) {
  for (; begin + checked_block <= end; begin += checked_block) {
    typename Order::Bits descents = 0;
    for (std::size_t i = begin; i < begin + checked_block; ++i) {
      descents += order.bits(keys[i]) < order.bits(keys[i - 1]) ? 1 : 0;
    }
    if (descents != 0) break;
  }
  while (begin < end && order.bits(keys[begin]) >= order.bits(keys[begin - 1])) ++begin;
  return begin;
}

/// Reads all of at least one key.
template <class Order>
TILEWORK_ROW_LOOP auto survey(const Order order, const typename Order::Key* keys,
                              std::size_t size) {
  using Bits = typename Order::Bits;
  const std::size_t sorted = find_descent(order, keys, 1, size);
  // AVX2 compares 64-bit integers only with a sign, and slowly enough to need two chains.
  using Signed = std::make_signed_t<Bits>;
  const auto read = [&](std::size_t i) { return Signed(order.bits(keys[i]) ^ top_bit<Bits>); };
  Signed low = read(0), other_low = low;
  Signed high = read(sorted - 1), other_high = high;
  const std::size_t half = (size - sorted + 1) / 2;
  for (std::size_t i = 0; i < half; ++i) {
    const Signed one = read(sorted + i);
    const Signed other = read(size - half + i);
    low = one < low ? one : low;
    high = one > high ? one : high;
    other_low = other < other_low ? other : other_low;
    other_high = other > other_high ? other : other_high;
  }
  return Survey<Bits>{Bits(Bits(std::min(low, other_low)) ^ top_bit<Bits>),
                      Bits(Bits(std::max(high, other_high)) ^ top_bit<Bits>), sorted == size};
}

/// A range that holds nearly all of many keys, and leaves out rare ones that lie far away. If the
/// sample `is_sorted`, it has told nothing.
template <class Order>
auto sample(const Order order, const typename Order::Key* keys, std::size_t size) {
  using Bits = typename Order::Bits;
  constexpr std::size_t each = 128;
  const std::size_t stride = size / (2 * each);
  Survey<Bits> halves[2];
  for (std::size_t half = 0; half < 2; ++half) {
    typename Order::Key picked[each];
    for (std::size_t i = 0; i < each; ++i) {
      const std::size_t part = 2 * i + half;
      // The golden ratio keeps the picks out of step with any pattern.
      picked[i] = keys[part * stride + (part * 40503 % 65536 * stride >> 16)];
    }
    halves[half] = survey(order, picked, each);
  }
  const Bits low = std::max(halves[0].low, halves[1].low);
  const Bits high = std::min(halves[0].high, halves[1].high);
  return Survey<Bits>{low, high, low >= high || halves[0].is_sorted};
}

/// A sample's range, with room for the keys that lie just outside.
template <class Bits>
Survey<Bits> widened(const Survey<Bits>& range) {
  const Bits margin = std::max<Bits>(range.span() / 8, 100);
  return {Bits(range.low - std::min(range.low, margin)),
          Bits(range.high + std::min<Bits>(all_bits<Bits> - range.high, margin)), false};
}

/// Gives each key a bucket, in the order of the keys. Those outside the range get the first or
/// last.
template <class Bits>
class Digits {
  using Wide = std::conditional_t<sizeof(Bits) == 8, std::uint64_t, std::uint32_t>;
  static constexpr int position_bits = 31;
  static constexpr int dropped_bits = 8 * sizeof(Wide) - position_bits;
  /// This many of a position's bits choose its bucket, so that their product fits in 32.
  static constexpr int coarse_bits = 19;

 public:
  /// The range holds at least two values, and `most` is from 8 to 8191. If there are no more
  /// values than that, each has a bucket of its own.
  Digits(const Survey<Bits>& range, std::size_t most)
      : low_(range.low),
        high_(range.high),
        shift_(std::countl_zero(Wide{range.span()})),
        scale_(range.span() < most
                   ? std::bit_floor(std::uint32_t(range.span())) * 2
                   : (std::uint32_t(most) << coarse_bits) / (coarse(position(high_)) + 1)) {}

  std::size_t count() const { return bucket(position(high_)) + std::size_t{1}; }

  /// The leading bits of a key's distance from the range's start. It must lie in the range.
  TILEWORK_HOST_INLINE std::uint32_t position(Bits bits) const {
    return Wide(Wide(bits) - low_) << shift_ >> dropped_bits;
  }

  TILEWORK_HOST_INLINE Bits clamped(Bits bits) const {
    const Bits raised = bits < low_ ? low_ : bits;
    return raised > high_ ? high_ : raised;
  }

  TILEWORK_HOST_INLINE std::uint32_t bucket(std::uint32_t position) const {
    return coarse(position) * scale_ >> coarse_bits;
  }

  /// Rises with the position within each bucket.
  TILEWORK_HOST_INLINE std::uint32_t fraction(std::uint32_t position) const {
    return position * scale_ - (bucket(position) << position_bits);
  }

  /// Whether keys that differ can have the same bucket, and fractions that differ only in `mask`.
  bool may_tie(std::uint32_t mask) const {
    const int spare_bits = shift_ - dropped_bits;
    return spare_bits < 0 || (std::uint64_t{scale_} << spare_bits) <= mask;
  }

 private:
  TILEWORK_HOST_INLINE static std::uint32_t coarse(std::uint32_t position) {
    return position >> (position_bits - coarse_bits);
  }

  Bits low_;
  Bits high_;
  int shift_;
  std::uint32_t scale_;
};

template <class Order>
using DigitsOf = Digits<typename Order::Bits>;

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
