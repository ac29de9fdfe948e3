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

/// A word of one row of a strip.
struct PaintWord {
  std::uint64_t pixels;
  std::uint64_t columns;       ///< Those of the strip's runs.
  std::uint64_t last_columns;  ///< One for each run.
  /// From the first run that reaches the word or lies beyond, with a register of room at the end.
  const std::uint32_t* labels;

  /// Paints the first `count` columns of a register from column `x` on.
  template <class Label>
  TILEWORK_HOST_INLINE void paint(int x, int count, Label* word) const {
    using Register = cpu::Simd<std::uint32_t>;
    constexpr std::uint64_t pattern = (1 << paint_lanes) - 1;
    const int ended = count_bits(last_columns & ((std::uint64_t{1} << x) - 1));
    const Register spread =
        cpu::permute_by(cpu::load<Register>(labels + ended),
                        cpu::load<Register>(paint_tables.run[columns >> x & pattern])) &
        cpu::load<Register>(paint_tables.is_set[pixels >> x & pattern]);
    if (sizeof(Label) == sizeof(spread[0]) && count == paint_lanes) {
      cpu::store(word + x, spread);
    } else {
      TILEWORK_UNROLL_TAPS
      for (int lane = 0; lane < paint_lanes; ++lane) {
        if (lane < count) word[x + lane] = Label(spread[lane]);
      }
    }
  }
};

/// `pixels` is a row of the strip, whose nodes are its labels.
template <class Label>
TILEWORK_HOST_INLINE void paint_row(const Strip& strip, const std::uint64_t* pixels, int width,
                                    Label* row) {
  const std::uint32_t* labels = strip.nodes;
  for (int rest = width, index = 0; rest > 0; rest -= strip_word_pixels, ++index) {
    const std::uint64_t columns = strip.top[index] | strip.bottom[index];
    const std::uint64_t next =
        rest > strip_word_pixels ? strip.top[index + 1] | strip.bottom[index + 1] : 0;
    const PaintWord word{pixels[index], columns, columns & ~(columns >> 1 | next << 63), labels};
    Label* const to = row + (width - rest);
    if (rest >= strip_word_pixels) {
      TILEWORK_UNROLL_TAPS
      for (int x = 0; x < strip_word_pixels; x += paint_lanes) word.paint(x, paint_lanes, to);
    } else {
      int x = 0;
      for (; x + paint_lanes <= rest; x += paint_lanes) word.paint(x, paint_lanes, to);
      word.paint(x, rest - x, to);
    }
    labels += count_bits(word.last_columns);
  }
}

/// Where a thread paints its rows, one after another. Those that are streamed or strided are staged
/// first, the latter in batches that fill the cache lines of a column.
template <class Label>
struct LabelRows {
  static constexpr int batch = 16;

  Surface<Label, 1> target;
  bool streams;
  Label* staged;
  int waiting = 0;

  /// With a gap, so that the staged rows do not fall into one set of the cache.
  static std::size_t pitch(const Surface<Label, 1>& image) {
    return image.width + cpu::line_bytes / 4;
  }

  static std::size_t room_for(const Surface<Label, 1>& image) {
    return pitch(image) * (image.is_packed() ? 1 : lesser(image.height, int{batch}));
  }

  Label* space(int y) const {
    return target.is_packed() && !streams ? target.row(y) : staged + waiting * pitch(target);
  }

  /// The thread's rows stop at `end`.
  void commit(int y, int end) {
    if (target.is_packed()) {
      if (streams) cpu::stream_bytes(target.row(y), staged, target.width * sizeof(Label));
    } else if (++waiting == batch || y + 1 == end) {
      for (int x = 0; x < target.width; ++x) {
        Label* const column = &target.at(x, y + 1 - waiting);
        for (int j = 0; j < waiting; ++j)
          column[j * target.row_stride] = staged[j * pitch(target) + x];
      }
      waiting = 0;
    }
  }
};

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
