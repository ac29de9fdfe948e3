// Sums of numbers in a CPU's vector registers. No result depends on an array's address.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/hardware/simd.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::scan {

/// The number that a vector register adds for a `T`, or void if there is none.
template <class T>
struct LaneOf {
  using type = std::conditional_t<std::is_same_v<T, float> || std::is_same_v<T, double>, T, void>;
};

template <class T>
requires(std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8) struct LaneOf<T>
    : std::make_unsigned<T> {
};

template <class T>
struct LaneOf<Kokkos::complex<T>> : LaneOf<T> {};

/// A pointer to numbers that lie a stride apart.
template <class T>
struct Strided {
  T* data;
  std::size_t stride;

  TILEWORK_HOST_INLINE T& operator[](std::size_t i) const { return data[i * stride]; }
  TILEWORK_HOST_INLINE Strided operator+(std::size_t i) const {
    return {data + i * stride, stride};
  }
};

template <class T>
class VectorSum {
  using Lane = typename LaneOf<T>::type;
  using Vector = cpu::Simd<Lane>;
  using Bits = cpu::Simd<std::uint32_t>;
  static constexpr std::size_t items = sizeof(Vector) / sizeof(T);
  static constexpr int words = sizeof(Vector) / 4;
  static constexpr int item_words = sizeof(T) < 4 ? 1 : sizeof(T) / 4;
  static constexpr bool is_exact = std::is_integral_v<Lane>;
  static constexpr auto each_word = std::make_integer_sequence<int, words>{};

 public:
  /// The sum of a multiple of four registers. Elements are given by a pointer or as `Strided`.
  template <class From>
  static T reduce(From from, std::size_t count) {
    Vector sums[4] = {};
    for (std::size_t i = 0; i < count; i += 4 * items) {
      for (std::size_t k = 0; k < 4; ++k) sums[k] += load(from + (i + k * items));
    }
    Vector sum;
    prefix((sums[0] + sums[1]) + (sums[2] + sums[3]), sum);
    return first_of(sum);
  }

  explicit VectorSum(const T& before) { (is_exact ? local_ : before_) = everywhere(before); }

  /// Goes on over `count` elements. Of floats, only the last call may end inside a cache line. If
  /// it `Streams`, `to` must be aligned to one.
  template <bool IsExclusive, bool Streams = false, class From, class To>
  TILEWORK_HOST_INLINE void scan(From from, To to, std::size_t count) {
    const Vector before = before_;
    Vector local = local_;
    std::size_t i = 0;
    for (; i + 2 * items <= count; i += 2 * items) {
      for (std::size_t at = i; at < i + 2 * items; at += items) {
        const Vector values = load(from + at);
        Vector sum;
        Vector result = prefix(values, sum);
        if constexpr (IsExclusive)
          result = is_exact ? result - values : shift_up(result, each_word);
        result += local;
        local += sum;
        store<Streams>(to + at, is_exact ? result : before + result);
      }
    }
    local_ = local;
    if (i == count) return;
    T sum = first_of(local);
    for (; i < count; ++i) {
      keep_iterations_apart();
      const T previous = std::exchange(sum, Plus{}(sum, static_cast<T>(from[i])));
      to[i] = Plus{}(first_of(before), IsExclusive ? previous : sum);
    }
    local_ = everywhere(sum);
  }

  T now() const { return first_of(before_ + local_); }

 private:
  TILEWORK_HOST_INLINE static Vector load(const T* from) { return cpu::load<Vector>(from); }

  template <class Element>
  TILEWORK_HOST_INLINE static Vector load(Strided<Element> from) {
    Vector values{};
    for (std::size_t k = 0; k < items; ++k) values[k] = static_cast<T>(from[k]);
    return values;
  }

  template <bool Streams>
  TILEWORK_HOST_INLINE static void store(T* to, const Vector& values) {
    Streams ? cpu::stream(to, values) : cpu::store(to, values);
  }

  template <bool Streams>
  TILEWORK_HOST_INLINE static void store(Strided<T> to, const Vector& values) {
    for (std::size_t k = 0; k < items; ++k) to[k] = static_cast<T>(values[k]);
  }

  TILEWORK_HOST_INLINE static Vector everywhere(const T& value) {
    Vector vector;
    for (std::size_t i = 0; i < items; ++i) {
      cpu::store(reinterpret_cast<char*>(&vector) + i * sizeof(T), value);
    }
    return vector;
  }

  TILEWORK_HOST_INLINE static T first_of(const Vector& vector) {
    T first;
    std::memcpy(static_cast<void*>(&first), &vector, sizeof(T));
    return first;
  }

  /// Within each run of `2 * Half` words, the lower half's last element across the upper half.
  template <int Half, int... Word>
  TILEWORK_HOST_INLINE static Vector carry(const Vector& values,
                                           std::integer_sequence<int, Word...>) {
    if constexpr (Half == 1) return Vector(cpu::Simd<std::uint64_t>(values) << 32);
    const Bits upper{((Word & Half) != 0 ? ~0U : 0U)...};
    return Vector(
        upper &
        cpu::permute<(Word / (2 * Half) * 2 * Half + Half - item_words + Word % item_words)...>(
            Bits(values)));
  }

  template <int... Word>
  TILEWORK_HOST_INLINE static Vector last_everywhere(const Vector& values,
                                                     std::integer_sequence<int, Word...>) {
    return Vector(cpu::permute<(words - item_words + Word % item_words)...>(Bits(values)));
  }

  template <int... Word>
  TILEWORK_HOST_INLINE static Vector shift_up(const Vector& values,
                                              std::integer_sequence<int, Word...>) {
    const Bits kept{(Word >= item_words ? ~0U : 0U)...};
    return Vector(kept & cpu::permute<((Word + words - item_words) % words)...>(Bits(values)));
  }

  template <int Half = item_words>
  TILEWORK_HOST_INLINE static Vector prefix_of_words(const Vector& values) {
    if constexpr (Half >= words) {
      return values;
    } else {
      return prefix_of_words<2 * Half>(values + carry<Half>(values, each_word));
    }
  }

  /// The inclusive scan of one register. `sum` gets its last element in every place.
  TILEWORK_HOST_INLINE static Vector prefix(Vector values, Vector& sum) {
    if constexpr (sizeof(T) >= 4) {
      values = prefix_of_words(values);
      sum = last_everywhere(values, each_word);
      return values;
    } else {
      // Scan within each word by shifts, then scan the words' sums: x86-64 cannot shuffle bytes.
      if (sizeof(T) == 1) values += Vector(Bits(values) << 8);
      values += Vector(Bits(values) << 16);
      Bits word_sums = Bits(values) >> (32 - 8 * sizeof(T));
      if (sizeof(T) == 1) word_sums |= word_sums << 8;
      word_sums |= word_sums << 16;
      const Vector scanned = prefix_of_words(Vector(word_sums));
      sum = last_everywhere(scanned, each_word);
      return values + (scanned - Vector(word_sums));
    }
  }

  // Floats are added to one another first: a large prefix would swallow each alone.
  Vector before_{};
  Vector local_{};
};

}  // namespace tilework::detail::scan
TILEWORK_END_CPU_CODE
