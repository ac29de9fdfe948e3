// One labelling as every executor sees it, and the arithmetic on runs of bits that they share.
//
// The foreground is packed into words, with column i in bit i. The runs of set bits are the nodes
// of a union-find, in the raster order of their first pixels. A component's label is then the
// number of roots up to its own. All of the input is read before any label is written.
#pragma once

#include <tilework/image/engine/disjoint_sets.hpp>
#include <tilework/image/engine/surface.hpp>

#include <cstddef>
#include <cstdint>

namespace tilework::image::detail {

/// If the labels' type cannot hold the count, only that is written.
template <class T, class Label>
struct Labelling {
  static constexpr std::uint64_t most_labels = highest<Label>;

  Surface<const T, 1> in;
  Surface<Label, 1> out;
  bool joins_diagonals;
  std::size_t* count;
};

/// The lowest set bit, and all below it.
template <class Word>
KOKKOS_FORCEINLINE_FUNCTION Word up_to_lowest(Word bits) {
  return bits ^ (bits - 1);
}

/// The columns with a mark before them in their field. A field reaches from one of the `starts` to
/// the next. `carry` says whether the field that enters the word has a mark.
template <class Word>
KOKKOS_FORCEINLINE_FUNCTION Word after_mark(Word marks, Word starts, Word carry = 0) {
  // In this sum a mark makes a carry, and all but a start pass it on.
  const Word passes = marks | ~starts;
  return ((passes + marks + carry) ^ passes ^ marks) & ~starts;
}

/// A word of one row, and the same moved on by a column.
template <class Word>
struct BitColumns {
  Word here;
  Word before;

  KOKKOS_FORCEINLINE_FUNCTION Word starts() const { return here & ~before; }
  /// The column after each run.
  KOKKOS_FORCEINLINE_FUNCTION Word ends() const { return before & ~here; }
};

/// Where pixels of two rows touch. Two that do so diagonally count in the later column, so in each
/// row the pixel belongs to the last run that has started there.
template <class Word>
KOKKOS_FORCEINLINE_FUNCTION Word touches(BitColumns<Word> upper, BitColumns<Word> lower,
                                         bool joins_diagonals) {
  const Word diagonal = (upper.before & lower.here) | (upper.here & lower.before);
  return (upper.here & lower.here) | (joins_diagonals ? diagonal : 0);
}

}  // namespace tilework::image::detail
