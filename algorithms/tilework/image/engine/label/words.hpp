// The steps of labelling with a thread for each word of 32 pixels, for the plain and GPU executors.
//
// A run ends with its word. The k-th run of word w is node 16 w + k.
#pragma once

#include <tilework/image/engine/label/job.hpp>
#include <tilework/scan/engine/marks.hpp>

namespace tilework::image::detail {

inline constexpr int word_pixels = 32;
inline constexpr int word_runs = word_pixels / 2;

KOKKOS_FORCEINLINE_FUNCTION BitColumns<std::uint32_t> word_columns(std::uint32_t mask) {
  return {mask, mask << 1};
}

/// How many runs of a word start in the `columns`.
KOKKOS_FORCEINLINE_FUNCTION int runs_in(std::uint32_t mask, std::uint32_t columns = ~0U) {
  return count_bits(word_columns(mask).starts() & columns);
}

/// The k of the run in a column of the foreground.
KOKKOS_FORCEINLINE_FUNCTION int run_at(std::uint32_t mask, int column) {
  return runs_in(mask, up_to_lowest(1U << column)) - 1;
}

/// A cell for each node. The k-th runs of all words lie together, since few words have many.
struct RunCells {
  std::uint32_t* cells;
  std::uint32_t pitch;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t& operator[](std::uint32_t node) const {
    return cells[node % word_runs * pitch + node / word_runs];
  }
};

/// The words of an image or a tile, row after row.
struct WordMasks {
  std::uint32_t* masks;
  std::uint32_t across;
  bool joins_diagonals;

  /// Calls `join(node, node)` for enough of the runs that touch, in a word and in those to its left
  /// and above. With `knows_above`, each word has been joined to the one straight above it.
  template <class Join>
  KOKKOS_FORCEINLINE_FUNCTION void link(std::uint32_t x, std::uint32_t y, bool knows_above,
                                        const Join& join) const {
    const std::uint32_t word = y * across + x;
    const std::uint32_t own = masks[word];
    const std::uint32_t above = y > 0 ? masks[word - across] : 0;
    const std::uint32_t left = x > 0 ? masks[word - 1] : 0;
    const std::uint32_t corner = x > 0 && y > 0 ? masks[word - across - 1] : 0;
    const std::uint32_t own_first = word * word_runs;
    const std::uint32_t above_first = (word - across) * word_runs;
    const std::uint32_t left_last = own_first - word_runs + runs_in(left) - 1;
    const std::uint32_t corner_last = above_first - word_runs + runs_in(corner) - 1;

    // Where the four words meet in four pixels, three joins are enough.
    const bool has_own = (own & 1) != 0;
    const bool has_above = (above & 1) != 0;
    const bool has_left = left >> (word_pixels - 1) != 0;
    const bool has_corner = corner >> (word_pixels - 1) != 0;
    const bool has_all = has_own && has_above && has_left && has_corner;
    const bool is_level = has_own && has_left && !(has_all && knows_above);
    const bool is_falling = has_own && has_corner && !has_above && !has_left;
    const bool is_rising = has_above && has_left && !has_own && !has_corner;
    if (is_level || (joins_diagonals && (is_falling || is_rising))) {
      join(has_own ? own_first : above_first, has_left ? left_last : corner_last);
    }
    if (knows_above) return;

    const auto upper = word_columns(above);
    const auto lower = word_columns(own);
    const std::uint32_t touching = touches(upper, lower, joins_diagonals);
    std::uint32_t links = touching & ~after_mark(touching, upper.starts() | lower.starts());
    if (has_all) links &= ~1U;
    for (; links != 0; links &= links - 1) {
      join(above_first + runs_in(above, up_to_lowest(links)) - 1,
           own_first + runs_in(own, up_to_lowest(links)) - 1);
    }
  }
};

/// The working memory of a labelling.
struct WordSets : WordMasks {
  RunCells parents;
  std::uint32_t* roots;         ///< Bit k says whether the word's k-th run is one.
  std::uint32_t* roots_so_far;  ///< In the word and all before it.

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t words() const { return parents.pitch; }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t components() const { return roots_so_far[words() - 1]; }

  // Searches start at a node's parent, so that they change only those that have been roots.

  KOKKOS_FORCEINLINE_FUNCTION void join(std::uint32_t a, std::uint32_t b) const {
    const DisjointSets<RunCells, Joined::at_once> sets{parents};
    const std::uint32_t former = sets.join(parents[a], parents[b]);
    if (former != 0)
      Kokkos::atomic_fetch_and(roots + former / word_runs, ~(1U << former % word_runs));
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t label_of(std::uint32_t node) const {
    const std::uint32_t root = DisjointSets<RunCells, Joined::in_turn>{parents}.root(parents[node]);
    const std::uint32_t word = root / word_runs;
    return roots_so_far[word] + 1 - count_bits(roots[word] >> root % word_runs);
  }
};

template <class Memory>
WordSets word_sets(Memory& memory, std::uint32_t across, int height, bool joins_diagonals) {
  const std::uint32_t words = across * height;
  const auto take = [&](std::size_t each) {
    return memory.template take<std::uint32_t>(each * words);
  };
  return {{take(1), across, joins_diagonals}, {take(word_runs), words}, take(1), take(1)};
}

template <class Exec>
void count_roots(Call<Exec>& call, const WordSets& sets) {
  const std::size_t words = sets.words();
  scan::run(call,
            scan::prefix_job(
                words, mapped(scan::CountBits{}, Array<const std::uint32_t>{sets.roots, words}),
                scan::PrefixRule<std::uint32_t, Plus>{{}, {}, false},
                Array<std::uint32_t>{sets.roots_so_far, words}));
}

/// The foreground in word `x` of row `y`, which may lie outside.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t pack_word(const Surface<const T, 1>& in, int x, int y) {
  const int count = y < in.height ? in.width - x * word_pixels : 0;
  if (count <= 0) return 0;
  const T* pixel = &in.at(x * word_pixels, y);
  std::uint32_t mask = 0;
  if (count >= word_pixels) {
    TILEWORK_UNROLL
    for (int i = 0; i < word_pixels; ++i) mask |= pixel[i * in.column_stride] != 0 ? 1U << i : 0;
  } else {
    for (int i = 0; i < count; ++i) mask |= pixel[i * in.column_stride] != 0 ? 1U << i : 0;
  }
  return mask;
}

}  // namespace tilework::image::detail
