// Batcher's odd-even merge sort: its comparisons, and their use on each lane of a CPU's vectors.
#pragma once

#include <tilework/hardware/simd.hpp>

#include <cstddef>
#include <utility>

namespace tilework::detail {

/// The pairs that are put in order, one after another, if runs of `Sorted` items are so already.
template <int Size, int Sorted>
struct Comparisons {
  int count = 0;
  int low[Size * Size / 2]{};
  int high[Size * Size / 2]{};

  constexpr Comparisons() {
    for (int run = Sorted; run < Size; run *= 2) {
      for (int apart = run; apart >= 1; apart /= 2) {
        for (int first = 0; first + apart < Size; ++first) {
          const bool is_in_one_merge = first / (2 * run) == (first + apart) / (2 * run);
          const bool is_lower = ((first & apart) == 0) == (apart == run);
          if (!is_in_one_merge || !is_lower) continue;
          low[count] = first;
          high[count++] = first + apart;
        }
      }
    }
  }
};

template <int Size, int Sorted = 1>
inline constexpr Comparisons<Size, Sorted> comparisons{};

}  // namespace tilework::detail

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::cpu {

template <int Low, int High, class Vector>
TILEWORK_HOST_INLINE bool put_in_order(Vector* rows) {
  const Vector a = rows[Low];
  const Vector b = rows[High];
  rows[Low] = a < b ? a : b;
  rows[High] = b < a ? a : b;
  return true;
}

template <int Size, class Vector, std::size_t... Step>
TILEWORK_HOST_INLINE void sort_lanes(Vector* rows, std::index_sequence<Step...>) {
  // A list, since Clang folds at most 256 terms.
  [[maybe_unused]] const bool steps[] = {
      put_in_order<comparisons<Size>.low[Step], comparisons<Size>.high[Step]>(rows)...};
}

/// Sorts each lane of `Size` vectors. The compiler drops the steps whose results are not used.
template <int Size, class Vector>
TILEWORK_HOST_INLINE void sort_lanes(Vector* rows) {
  sort_lanes<Size>(rows, std::make_index_sequence<comparisons<Size>.count>{});
}

}  // namespace tilework::detail::cpu
TILEWORK_END_CPU_CODE
