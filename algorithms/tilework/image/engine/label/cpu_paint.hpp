// Spreads the labels of a strip's runs over the pixels of a row, with no branch on the pattern.
#pragma once

#include <tilework/image/engine/label/cpu_strips.hpp>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

inline constexpr int paint_lanes = cpu::simd_bytes / sizeof(std::int32_t);

/// For each pattern of a register's columns: the run in each of them, counted from 0, and all bits
/// where it is set.
struct PaintTables {
  alignas(cpu::line_bytes) std::int32_t run[1 << paint_lanes][paint_lanes];
  alignas(cpu::line_bytes) std::int32_t is_set[1 << paint_lanes][paint_lanes];
};

inline constexpr PaintTables paint_tables = [] {
  PaintTables tables{};
  for (int pattern = 0; pattern < 1 << paint_lanes; ++pattern) {
    for (int lane = 0, ended = 0; lane < paint_lanes; ++lane) {
      tables.run[pattern][lane] = ended;
      tables.is_set[pattern][lane] = -(pattern >> lane & 1);
      if ((pattern >> lane & 3) == 1) ++ended;
    }
  }
  return tables;
}();

using LabelRegister = cpu::Simd<std::uint32_t>;

/// Stores the first `count` lanes.
template <class Label>
TILEWORK_HOST_INLINE void store_labels(Label* to, const LabelRegister& labels, int count,
                                       std::int64_t stride = 1) {
  if (sizeof(Label) == sizeof(labels[0]) && count == paint_lanes && stride == 1) {
    return cpu::store(to, labels);
  }
  TILEWORK_UNROLL_TAPS
  for (int lane = 0; lane < paint_lanes; ++lane) {
    if (lane < count) to[lane * stride] = Label(labels[lane]);
  }
}

/// A word of one row of a strip.
struct PaintWord {
  std::uint64_t pixels;
  std::uint64_t columns;       ///< Those of the strip's runs.
  std::uint64_t last_columns;  ///< One for each run.
  /// From the first run that reaches the word or lies beyond, with a register of room at the end.
  const std::uint32_t* labels;

  /// Stands before a strip whose nodes are its labels.
  static PaintWord before(const Strip& strip) { return {0, 0, 0, strip.nodes}; }

  /// Goes on to the word `index` of `row`, in a strip of this `width`.
  TILEWORK_HOST_INLINE void advance(const Strip& strip, const std::uint64_t* row, int index,
                                    int width) {
    const bool is_last = width <= (index + 1) * strip_word_pixels;
    const std::uint64_t next = is_last ? 0 : strip.top[index + 1] | strip.bottom[index + 1];
    labels += count_bits(last_columns);
    pixels = row[index];
    columns = strip.top[index] | strip.bottom[index];
    last_columns = columns & ~(columns >> 1 | next << 63);
  }

  /// The labels of a register's columns from `x` on.
  TILEWORK_HOST_INLINE LabelRegister at(int x) const {
    constexpr std::uint64_t pattern = (1 << paint_lanes) - 1;
    const int ended = count_bits(last_columns & ((std::uint64_t{1} << x) - 1));
    return cpu::permute_by(cpu::load<LabelRegister>(labels + ended),
                           cpu::load<LabelRegister>(paint_tables.run[columns >> x & pattern])) &
           cpu::load<LabelRegister>(paint_tables.is_set[pixels >> x & pattern]);
  }
};

/// `pixels` is a row of the strip, whose nodes are its labels.
template <class Label>
TILEWORK_HOST_INLINE void paint_row(const Strip& strip, const std::uint64_t* pixels, int width,
                                    Label* row) {
  PaintWord word = PaintWord::before(strip);
  for (int rest = width, index = 0; rest > 0; rest -= strip_word_pixels, ++index) {
    word.advance(strip, pixels, index, width);
    Label* const to = row + (width - rest);
    if (rest >= strip_word_pixels) {
      TILEWORK_UNROLL_TAPS
      for (int x = 0; x < strip_word_pixels; x += paint_lanes) {
        store_labels(to + x, word.at(x), paint_lanes);
      }
    } else {
      int x = 0;
      for (; x + paint_lanes <= rest; x += paint_lanes)
        store_labels(to + x, word.at(x), paint_lanes);
      store_labels(to + x, word.at(x), rest - x);
    }
  }
}

/// Where a thread paints its rows. Those that are streamed or strided are staged first.
template <class Label>
struct LabelRows {
  Surface<Label, 1> target;
  bool streams;
  Label* staged;

  /// With a gap, so that the rows of two threads share no cache line.
  static std::size_t room_for(const Surface<Label, 1>& image) {
    return image.width + cpu::line_bytes;
  }

  Label* space(int y) const { return target.is_packed() && !streams ? target.row(y) : staged; }

  void commit(int y) const {
    if (!target.is_packed()) {
      for (int x = 0; x < target.width; ++x) target.at(x, y) = staged[x];
    } else if (streams) {
      cpu::stream_bytes(target.row(y), staged, target.width * sizeof(Label));
    }
  }
};

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
