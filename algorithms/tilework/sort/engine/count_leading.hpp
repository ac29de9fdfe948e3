// A binary search over positions.
#pragma once

#include <tilework/core/kokkos_compat.hpp>
#include <tilework/hardware/compiler.hpp>

#include <cstddef>

namespace tilework::detail::sorting {

/// How many of the positions below `size` meet `holds`, if those that do all come first.
TILEWORK_CALLS_EITHER_SIDE
template <class Condition>
KOKKOS_FORCEINLINE_FUNCTION std::size_t count_leading(std::size_t size, const Condition& holds) {
  std::size_t count = 0;
  for (std::size_t left = size; left != 0; left /= 2) {
    if (holds(count + (left - 1) / 2)) count += (left + 1) / 2;
  }
  return count;
}

}  // namespace tilework::detail::sorting
