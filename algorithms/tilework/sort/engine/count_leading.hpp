// A binary search over positions.
#pragma once

#include <tilework/core/kokkos_compat.hpp>
#include <tilework/hardware/compiler.hpp>

namespace tilework::detail::sorting {

/// How many of the positions below `size` meet `holds`, if those that do all come first.
TILEWORK_CALLS_EITHER_SIDE
template <class Index, class Condition>
KOKKOS_FORCEINLINE_FUNCTION Index count_leading(Index size, const Condition& holds) {
  Index count = 0;
  for (Index left = size; left > 0; left >>= 1) {
    if (holds(count + ((left - 1) >> 1))) count += (left + 1) >> 1;
  }
  return count;
}

}  // namespace tilework::detail::sorting
