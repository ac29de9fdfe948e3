// Holds results against references. Each function returns what is wrong, or an empty string.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <tilework/bench/data.hpp>
#include <type_traits>

namespace tilework::bench {

/// A value passes within `absolute + relative × |expected|`. NaN never passes.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

namespace detail {

template <class T>
bool agrees(T value, T expected, Tolerance tolerance) {
  if (value == expected) return true;
  const auto reference = static_cast<double>(expected);
  const double allowed = tolerance.absolute + tolerance.relative * std::abs(reference);
  return allowed > 0 && std::abs(static_cast<double>(value) - reference) <= allowed;
}

template <std::size_t rank, class Function>
auto call_with(Function& function, std::size_t i, [[maybe_unused]] std::size_t j,
               [[maybe_unused]] std::size_t k) {
  if constexpr (rank == 1) {
    return function(i);
  } else if constexpr (rank == 2) {
    return function(i, j);
  } else {
    return function(i, j, k);
  }
}

std::string mismatch(std::array<std::size_t, 3> index, std::size_t rank, double value,
                     double expected);

}  // namespace detail

template <class T, class U>
std::string check_value(T value, U expected, Tolerance tolerance = {}) {
  if (detail::agrees(value, static_cast<T>(expected), tolerance)) return {};
  return detail::mismatch({}, 0, static_cast<double>(value), static_cast<double>(expected));
}

/// `expected` takes as many indices as the View, and is called once for each element, in order, so
/// it may keep a running state. Its value is converted to the View's type.
template <class View, class Expected>
std::string check_each(const View& view, Expected expected, Tolerance tolerance = {}) {
  using T = typename View::non_const_value_type;
  const auto values = to_host(view);
  const std::size_t columns = View::rank > 1 ? values.extent(1) : 1;
  const std::size_t channels = View::rank > 2 ? values.extent(2) : 1;
  for (std::size_t i = 0; i < values.extent(0); ++i) {
    for (std::size_t j = 0; j < columns; ++j) {
      for (std::size_t k = 0; k < channels; ++k) {
        const auto reference = static_cast<T>(detail::call_with<View::rank>(expected, i, j, k));
        if (detail::agrees(values(i, j, k), reference, tolerance)) continue;
        return detail::mismatch({i, j, k}, View::rank, static_cast<double>(values(i, j, k)),
                                static_cast<double>(reference));
      }
    }
  }
  return {};
}

}  // namespace tilework::bench
