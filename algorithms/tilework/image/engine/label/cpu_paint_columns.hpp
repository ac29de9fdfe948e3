// Paints labels whose columns lie along memory, in squares that are transposed in registers.
#pragma once

#include <tilework/image/engine/label/cpu_paint.hpp>

#include <utility>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// Lane i of register j becomes lane j of register i, by the method of `transpose_bits`.
template <int Side = paint_lanes / 2, int... Lane>
TILEWORK_HOST_INLINE void transpose_lanes(LabelRegister (&square)[paint_lanes],
                                          std::integer_sequence<int, Lane...> lanes) {
  TILEWORK_UNROLL_TAPS
  for (int i = 0; i < paint_lanes; ++i) {
    if ((i & Side) != 0) continue;
    const LabelRegister upper = square[i];
    const LabelRegister lower = square[i + Side];
    square[i] =
        cpu::permute<((Lane & Side) != 0 ? paint_lanes + Lane - Side : Lane)...>(upper, lower);
    square[i + Side] =
        cpu::permute<((Lane & Side) != 0 ? paint_lanes + Lane : Lane + Side)...>(upper, lower);
  }
  if constexpr (Side > 1) transpose_lanes<Side / 2>(square, lanes);
}

/// Paints the first `columns` and `rows` of the square at (x, y), from a word for each of its rows.
template <class Label>
TILEWORK_HOST_INLINE void paint_square(const PaintWord* words, const Surface<Label, 1>& out, int x,
                                       int y, int columns, int rows) {
  LabelRegister square[paint_lanes];
  TILEWORK_UNROLL_TAPS
  for (int j = 0; j < paint_lanes; ++j) square[j] = words[j].at(x % strip_word_pixels);
  transpose_lanes(square, std::make_integer_sequence<int, paint_lanes>{});
  TILEWORK_UNROLL_TAPS
  for (int i = 0; i < paint_lanes; ++i) {
    if (i == columns) break;
    cpu::prefetch(&out.at(x + i, y) + paint_lanes * out.column_stride);
    store_labels(&out.at(x + i, y), square[i], rows, out.row_stride);
  }
}

/// So many rows make long stretches of memory in a column, and their words fit the nearest cache.
inline constexpr int most_painted_rows = 256;

/// Paints all of `out`. Its row y is row y of `bits`, in `strips[y]`, whose nodes are its labels.
template <class Label>
TILEWORK_ROW_LOOP void paint_down_columns(const Strip* strips, const BitRows bits,
                                          const Surface<Label, 1> out) {
  PaintWord words[most_painted_rows];
  for (int y = 0; y < divide_up(out.height, paint_lanes) * paint_lanes; ++y) {
    words[y] = PaintWord::before(strips[lesser(y, out.height - 1)]);
  }
  for (int x = 0; x < out.width; x += paint_lanes) {
    for (int y = 0; y < out.height && x % strip_word_pixels == 0; ++y) {
      words[y].advance(strips[y], bits.row(y), x / strip_word_pixels, out.width);
    }
    const int columns = lesser(out.width - x, int{paint_lanes});
    int y = 0;
    for (; out.row_stride == 1 && y + paint_lanes <= out.height; y += paint_lanes) {
      paint_square(words + y, out, x, y, columns, paint_lanes);
    }
    for (; y < out.height; y += paint_lanes) {
      paint_square(words + y, out, x, y, columns, out.height - y);
    }
  }
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
