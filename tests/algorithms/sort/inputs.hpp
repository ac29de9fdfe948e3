// Seeded inputs for sorts, and the order that std::stable_sort gives them.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>
#include <type_traits>
#include <utility>
#include <vector>

namespace tilework::test {

enum class Skew {
  uniform,  ///< Any bits, so floating-point keys include NaNs.
  normal,
  zipf,
  few_distinct,
  all_equal,
  sorted,
  reversed,
  nearly_sorted,
  clustered,    ///< Clusters within clusters.
  one_outlier,  ///< Small keys, and a large one that a sample would miss.
  special       ///< The ends of the range, both zeros, and NaNs of both signs.
};

inline constexpr Skew all_skews[] = {Skew::uniform,      Skew::normal,        Skew::zipf,
                                     Skew::few_distinct, Skew::all_equal,     Skew::sorted,
                                     Skew::reversed,     Skew::nearly_sorted, Skew::clustered,
                                     Skew::one_outlier,  Skew::special};

/// The order of keys that the sorts promise: NaNs come last in both directions.
template <class T>
bool comes_before(T a, T b, bool is_descending = false) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
  }
  return is_descending ? b < a : a < b;
}

template <class T>
T key_with_bits(std::uint64_t bits) {
  T key;
  std::memcpy(&key, &bits, sizeof(T));
  return key;
}

template <class T>
T special_key(std::uint64_t choice) {
  using Limits = std::numeric_limits<T>;
  const T keys[] = {T(0),
                    T(-T(0)),
                    T(1),
                    T(-1),
                    Limits::max(),
                    Limits::lowest(),
                    Limits::denorm_min(),
                    Limits::infinity(),
                    T(-Limits::infinity()),
                    Limits::quiet_NaN(),
                    T(-Limits::quiet_NaN()),
                    key_with_bits<T>(~std::uint64_t{0})};
  return keys[choice % std::size(keys)];
}

template <class T>
T skewed_key(Skew skew, std::uint64_t random) {
  constexpr int bits = 8 * sizeof(T);
  constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15;
  switch (skew) {
    case Skew::normal: {
      std::int64_t sum = -2 * 0xFFFF;
      for (int part = 0; part < 4; ++part) sum += std::int64_t(random >> 16 * part & 0xFFFF);
      return std::is_integral_v<T> ? T(sum) : T(double(sum) / 37837);
    }
    case Skew::zipf: {
      const std::uint64_t rank = (1 << 24) / (1 + random % (1 << 24));
      return T(rank);
    }
    case Skew::few_distinct:
      return key_with_bits<T>(random % 7 * mixer);
    case Skew::all_equal:
      return T(42);
    case Skew::clustered:
      return key_with_bits<T>(random % 3 << (bits - 3) | (random >> 8) % 5 << bits / 2 |
                              (random >> 16) % (1U << bits / 4));
    case Skew::one_outlier:
      return T(random % 100);
    case Skew::special:
      return special_key<T>(random);
    default:
      return key_with_bits<T>(random);
  }
}

/// `T` is a number other than bool.
template <class T>
std::vector<T> skewed_keys(Skew skew, std::size_t size, unsigned seed = 1) {
  std::mt19937_64 random(seed);
  std::vector<T> keys(size);
  for (T& key : keys) key = skewed_key<T>(skew, random());
  if (size == 0) return keys;
  if (skew == Skew::one_outlier) keys[random() % size] = std::numeric_limits<T>::max();
  if (skew == Skew::sorted || skew == Skew::reversed || skew == Skew::nearly_sorted) {
    std::sort(keys.begin(), keys.end(),
              [&](T a, T b) { return comes_before(a, b, skew == Skew::reversed); });
  }
  for (std::size_t swaps = 0; skew == Skew::nearly_sorted && swaps <= size / 100; ++swaps) {
    const std::size_t place = random() % size;
    std::swap(keys[place], keys[random() % size]);
  }
  return keys;
}

/// Offsets from 0 to `size`, of segments whose lengths are 0 to twice `mean`. The one that starts
/// first after a quarter of the keys is longer by `huge`.
inline std::vector<std::size_t> random_offsets(std::size_t size, std::size_t mean,
                                               std::size_t huge = 0, unsigned seed = 1) {
  std::mt19937_64 random(seed);
  std::vector<std::size_t> offsets{0};
  while (offsets.back() < size) {
    const std::size_t more = offsets.back() > size / 4 ? std::exchange(huge, 0) : 0;
    offsets.push_back(std::min(size, offsets.back() + more + random() % (2 * mean + 1)));
  }
  return offsets;
}

/// 0, 1, 2 and so on.
template <class T = std::uint32_t>
std::vector<T> first_positions(std::size_t size) {
  std::vector<T> numbers(size);
  std::iota(numbers.begin(), numbers.end(), T{0});
  return numbers;
}

/// Where each key comes from, once each segment is sorted. Without offsets, all are one segment.
template <class T>
std::vector<std::uint32_t> stable_order(const std::vector<T>& keys, bool is_descending = false,
                                        std::vector<std::size_t> offsets = {}) {
  auto order = first_positions(keys.size());
  if (offsets.empty()) offsets = {0, keys.size()};
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    std::stable_sort(order.begin() + offsets[s], order.begin() + offsets[s + 1],
                     [&](auto a, auto b) { return comes_before(keys[a], keys[b], is_descending); });
  }
  return order;
}

template <class T>
std::vector<T> in_order(const std::vector<T>& values, const std::vector<std::uint32_t>& order) {
  std::vector<T> result(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) result[i] = values[order[i]];
  return result;
}

/// Tells NaNs and zeros apart, and names only the first difference.
template <class T>
testing::AssertionResult have_same_bits(const std::vector<T>& got, const std::vector<T>& wanted) {
  if (got.size() != wanted.size()) return testing::AssertionFailure() << "the lengths differ";
  const auto* const bytes = reinterpret_cast<const char*>(got.data());
  const auto* const end = bytes + got.size() * sizeof(T);
  const auto* const at =
      std::mismatch(bytes, end, reinterpret_cast<const char*>(wanted.data())).first;
  if (at == end) return testing::AssertionSuccess();
  const std::size_t i = (at - bytes) / sizeof(T);
  return testing::AssertionFailure()
         << "element " << i << " of " << got.size() << " is " << testing::PrintToString(got[i])
         << ", not " << testing::PrintToString(wanted[i]);
}

}  // namespace tilework::test
