// The associative operators that scans are most often given.
#pragma once

#include <tilework/hardware/nan.hpp>

#include <functional>
#include <type_traits>

namespace tilework {

/// Integers wrap, so a partial sum may overflow where the results do not.
struct Plus {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& a, const T& b) const {
    if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
      using Unsigned = std::make_unsigned_t<T>;
      return static_cast<T>(static_cast<Unsigned>(a) + static_cast<Unsigned>(b));
    } else {
      return static_cast<T>(a + b);
    }
  }
};

/// A NaN wins, which keeps the operator associative.
struct Minimum {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& a, const T& b) const {
    return detail::unless_nan<T>(b < a ? b : a, a, b);
  }
};

/// A NaN wins, which keeps the operator associative.
struct Maximum {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& a, const T& b) const {
    return detail::unless_nan<T>(a < b ? b : a, a, b);
  }
};

struct EqualTo {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const T& a, const T& b) const {
    return a == b;
  }
};

namespace detail {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

/// Turns the `std::plus` of any of `Types` into `Plus`, which GPUs can call and CPUs vectorise.
template <class... Types, class Op>
auto known_operator([[maybe_unused]] const Op& op) {
  if constexpr (std::is_same_v<Op, std::plus<>> || (std::is_same_v<Op, std::plus<Types>> || ...)) {
    return Plus{};
  } else {
    return op;
  }
}

}  // namespace detail
}  // namespace tilework
