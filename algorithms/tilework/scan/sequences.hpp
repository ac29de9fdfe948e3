// What scan kernels read and write: sequences, each a small object that maps an index to an
// element.
#pragma once

#include <tilework/core/kokkos_compat.hpp>

#include <cstddef>
#include <type_traits>

namespace tilework::detail::scan {

/// Elements in memory, next to one another or a stride apart.
template <class T, bool IsStrided>
struct Line {
  T* data;
  std::size_t size;
  std::size_t stride = 1;

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(std::size_t i) const {
    return data[IsStrided ? i * stride : i];
  }
  KOKKOS_FORCEINLINE_FUNCTION T* packed() const {
    return !IsStrided || stride == 1 ? data : nullptr;
  }
};

/// Splits an index into a quotient and a remainder, faster than a GPU divides.
struct Divisor {
  std::size_t value;
  double inverse = 1 / static_cast<double>(value);

  struct Split {
    std::size_t quotient;
    std::size_t remainder;
  };

  /// The estimate is off by at most one for any index below 2^50.
  KOKKOS_FORCEINLINE_FUNCTION Split split(std::size_t i) const {
    const auto quotient = static_cast<std::size_t>(static_cast<double>(i) * inverse);
    const std::size_t remainder = i - quotient * value;
    if (static_cast<std::ptrdiff_t>(remainder) < 0) return {quotient - 1, remainder + value};
    if (remainder >= value) return {quotient + 1, remainder - value};
    return {quotient, remainder};
  }
};

/// Several lines of one length, end to end.
template <class T>
struct Grid {
  T* data;
  std::size_t lines;
  Divisor length;
  std::size_t line_stride;
  std::size_t stride;

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(std::size_t line, std::size_t i) const {
    return data[line * line_stride + i * stride];
  }
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(std::size_t i) const {
    const auto place = length.split(i);
    return (*this)(place.quotient, place.remainder);
  }
  KOKKOS_FORCEINLINE_FUNCTION T* packed() const {
    return stride == 1 && line_stride == length.value ? data : nullptr;
  }
};

template <class Function>
struct Generated {
  std::size_t size;
  Function function;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(std::size_t i) const { return function(i); }
};

template <class Inner, class Function>
struct Transformed {
  std::size_t size;
  Inner inner;
  Function function;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(std::size_t i) const { return function(inner(i)); }
};

template <class Sequence>
using item_of = std::remove_cvref_t<decltype(std::declval<const Sequence&>()(std::size_t{}))>;

template <class Sequence>
concept InMemory = requires(const Sequence& sequence) {
  sequence.packed();
};

/// The sequence as an array of `T`, or null if it is not one.
template <class T, class Sequence>
KOKKOS_FORCEINLINE_FUNCTION const T* array_of([[maybe_unused]] const Sequence& sequence) {
  if constexpr (InMemory<Sequence> && std::is_same_v<item_of<Sequence>, T>) {
    return sequence.packed();
  } else {
    return nullptr;
  }
}

/// Memory that is worth prefetching.
struct Bytes {
  const char* data = nullptr;
  std::size_t size = 0;
};

/// The array behind elements `begin` to `end` of a sequence, if there is one.
template <class Sequence>
KOKKOS_FORCEINLINE_FUNCTION Bytes memory_of([[maybe_unused]] const Sequence& sequence,
                                            [[maybe_unused]] std::size_t begin,
                                            [[maybe_unused]] std::size_t end) {
  if constexpr (InMemory<Sequence>) {
    const auto* data = sequence.packed();
    if (data == nullptr || begin >= end) return {};
    return {reinterpret_cast<const char*>(data + begin), (end - begin) * sizeof(*data)};
  } else if constexpr (requires { sequence.inner; }) {
    return memory_of(sequence.inner, begin, end);
  } else {
    return {};
  }
}

}  // namespace tilework::detail::scan
