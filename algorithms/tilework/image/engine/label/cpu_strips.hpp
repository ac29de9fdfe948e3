// The foreground as a CPU keeps it: strips of bits, their runs, and the links between two strips.
//
// With four neighbours a strip is one row. With eight it is two, since the pixels in a run of their
// union all hang together. That halves the runs, or better.
#pragma once

#include <tilework/image/engine/label/cpu_bits.hpp>
#include <tilework/image/engine/label/job.hpp>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// The first and the last row of a strip, and a node for each of its runs.
struct Strip {
  const std::uint64_t* top;
  const std::uint64_t* bottom;
  std::uint32_t* nodes;
};

/// Walks the words of a row.
struct ColumnWalk : BitColumns<std::uint64_t> {
  TILEWORK_HOST_INLINE void advance(std::uint64_t word) {
    before = word << 1 | here >> 63;
    here = word;
  }
};

/// Walks the words of a strip.
struct RunWalk : ColumnWalk {
  std::uint32_t* nodes;  ///< Of the first run that starts in this word, or later.

  TILEWORK_HOST_INLINE void advance(std::uint64_t word) {
    nodes += count_bits(starts());
    ColumnWalk::advance(word);
  }

  /// Of the last run that starts up to the lowest of the `columns`.
  TILEWORK_HOST_INLINE std::uint32_t& node(std::uint64_t columns) const {
    return nodes[count_bits(starts() & up_to_lowest(columns)) - std::ptrdiff_t{1}];
  }
};

/// `after_mark` for one word after another.
struct MarkWalk {
  std::uint64_t carry = 0;

  TILEWORK_HOST_INLINE std::uint64_t after(std::uint64_t marks, std::uint64_t starts) {
    const std::uint64_t columns = after_mark(marks, starts, carry);
    carry = (columns | marks) >> 63;
    return columns;
  }
};

/// Walks the words of two strips of `Rows` rows, and finds one link for each two runs that touch.
template <int Rows>
struct LinkWalk {
  Strip above;
  Strip below;
  RunWalk upper{{}, above.nodes};
  RunWalk lower{{}, below.nodes};
  ColumnWalk upper_edge{};
  ColumnWalk lower_edge{};
  MarkWalk pairs{};

  /// Returns the links in the word.
  TILEWORK_HOST_INLINE std::uint64_t advance(int word) {
    upper.advance(Rows == 1 ? above.top[word] : above.top[word] | above.bottom[word]);
    lower.advance(Rows == 1 ? below.top[word] : below.top[word] | below.bottom[word]);
    upper_edge.advance(above.bottom[word]);
    lower_edge.advance(below.top[word]);
    const std::uint64_t touching = touches(upper_edge, lower_edge, Rows == 2);
    return touching & ~pairs.after(touching, upper.starts() | lower.starts());
  }
};

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
