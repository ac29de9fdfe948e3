// Spreads the labels of a strip's runs over the pixels of a row, with no branch on the pattern.
#pragma once

#include <tilework/image/engine/label/cpu_strips.hpp>
#include <tilework/operands/cpu_writer.hpp>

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

/// `labels` starts with the first run that reaches into the word or beyond, and has a register of
/// room after its end. `last_columns` has the last of each run.
TILEWORK_HOST_INLINE void paint_word(std::uint64_t pixels, std::uint64_t columns,
                                     std::uint64_t last_columns, const std::uint32_t* labels,
                                     void* to) {
  using Register = cpu::Simd<std::int32_t>;
  constexpr std::uint64_t pattern = (1 << paint_lanes) - 1;
  TILEWORK_UNROLL_TAPS
  for (int x = 0; x < strip_word_pixels; x += paint_lanes) {
    const int ended = count_bits(last_columns & ((std::uint64_t{1} << x) - 1));
    const Register spread =
        cpu::permute_by(cpu::load<Register>(labels + ended),
                        cpu::load<Register>(paint_tables.run[columns >> x & pattern]));
    cpu::store(static_cast<std::uint32_t*>(to) + x,
               spread & cpu::load<Register>(paint_tables.is_set[pixels >> x & pattern]));
  }
}

/// `pixels` is a row of the strip, whose nodes are its labels.
template <class Label>
TILEWORK_ROW_LOOP void paint_row(const Strip strip, const std::uint64_t* pixels,
                                 const Array<Label, true>& row, bool streams) {
  auto writer = element_writer<strip_word_pixels>(row, 0, streams);
  const std::uint32_t* labels = strip.nodes;
  const int width = row.size;
  for (int x = 0, word = 0; x < width; x += strip_word_pixels, ++word) {
    const std::uint64_t columns = strip.top[word] | strip.bottom[word];
    const std::uint64_t next =
        x + strip_word_pixels < width ? strip.top[word + 1] | strip.bottom[word + 1] : 0;
    const std::uint64_t last_columns = columns & ~(columns >> 1 | next << 63);
    if constexpr (sizeof(Label) == sizeof(std::uint32_t)) {
      paint_word(pixels[word], columns, last_columns, labels, writer.space());
    } else {
      std::uint32_t wide[strip_word_pixels];
      paint_word(pixels[word], columns, last_columns, labels, wide);
      std::copy_n(wide, strip_word_pixels, writer.space());
    }
    writer.commit(strip_word_pixels);
    labels += count_bits(last_columns);
  }
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
