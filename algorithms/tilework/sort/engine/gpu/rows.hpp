// How the threads of a team walk through a tile whose last rows may be short or missing.
//
// A GPU branches around each atomic that has a condition, and then waits for it. So whole rows have
// none.
#pragma once

#include <tilework/hardware/async_copy.hpp>
#include <tilework/sort/engine/gpu/bounds.hpp>

namespace tilework::detail::sorting::on_gpu {

/// Calls `body(k)` for each k-th row of `Width` in which `column` is among the first `size` places.
template <int Rows, int Width, int Group = 4, class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_each_row(int column, int size, const Body& body) {
  TILEWORK_UNROLL
  for (int first = 0; first < Rows; first += Group) {
    const int end = lesser(first + Group, Rows);
    if (end * Width <= size) {
      TILEWORK_UNROLL
      for (int k = first; k < end; ++k) body(k);
    } else if (first * Width < size) {
      const int left = opaque(size - column);
      TILEWORK_UNROLL
      for (int k = first; k < end; ++k) {
        if (k * Width < left) body(k);
      }
    }
  }
}

/// Loads a column, in which the last of `size` elements stands in for those that are missing.
template <int Width, Use Hint, class T, int Rows>
KOKKOS_FORCEINLINE_FUNCTION void load_column(const T* from, int column, int size, T (&to)[Rows]) {
  if (Rows * Width <= size) {
    from = in_global_memory(from + column);
    TILEWORK_UNROLL
    for (int k = 0; k < Rows; ++k) to[k] = load_pack<1, Hint>(from + k * Width)[0];
  } else if (size > 0) {
    from = in_global_memory(from);
    TILEWORK_UNROLL
    for (int k = 0; k < Rows; ++k) {
      to[k] = load_pack<1, Hint>(from + lesser<unsigned>(k * Width + column, size - 1))[0];
    }
  }
}

/// Starts to copy `size` elements, which are there after `finish_copies_to_shared` and a barrier.
template <int Rows, class Team, class T>
KOKKOS_FORCEINLINE_FUNCTION void start_staging(const Team& team, T* to, const T* from, int size) {
  to += team.rank;
  from = in_global_memory(from + team.rank);
  for_each_row<Rows, Team::size>(team.rank, size, [&](int k) TILEWORK_INLINE_ON_DEVICE {
    if constexpr (sizeof(T) >= 4) {
      start_number_to_shared(to + k * Team::size, from + k * Team::size);
    } else {
      to[k * Team::size] = from[k * Team::size];
    }
  });
}

/// Asks for `size` elements to be brought into the cache.
template <class Team, class T>
KOKKOS_FORCEINLINE_FUNCTION void prefetch(const Team& team, const T* from, int size) {
  constexpr int line = 128 / sizeof(T);
  TILEWORK_NO_UNROLL
  for (int i = team.rank * line; i < size; i += Team::size * line) prefetch_line(from + i);
}

/// Stores the elements from `begin` to `end`, of which the one at 0 would go to `to[first]`.
template <class T, int Count>
KOKKOS_FORCEINLINE_FUNCTION void store_piece(T* to, std::uint64_t first,
                                             const Pack<T, Count>& elements, int begin, int end) {
  if (begin <= 0 && end >= Count && is_aligned(to + first, sizeof(elements))) {
    return store_pack(to + first, elements);
  }
  TILEWORK_UNROLL
  for (int k = 0; k < Count; ++k) {
    if (begin <= k && k < end) to[first + k] = elements[k];
  }
}

}  // namespace tilework::detail::sorting::on_gpu
