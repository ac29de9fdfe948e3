// Packs the foreground into rows of bits on a CPU, along the memory of any layout.
#pragma once

#include <tilework/image/engine/cpu/bits_where.hpp>
#include <tilework/image/engine/plane.hpp>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

inline constexpr int strip_word_pixels = 64;

using BitSquare = std::uint64_t[strip_word_pixels];

/// Bit i of word j becomes bit j of word i. Squares of `Side` bits change places, and then those of
/// half the side within each.
template <int Side = strip_word_pixels / 2>
TILEWORK_HOST_INLINE void transpose_bits(BitSquare& words) {
  constexpr std::uint64_t left_squares = ~std::uint64_t{0} / ((std::uint64_t{1} << Side) + 1);
  for (int top = 0; top < strip_word_pixels; top += 2 * Side) {
    TILEWORK_KEEP_AS_LOOP
    for (int i = top; i < top + Side; ++i) {
      const std::uint64_t changed = (words[i] >> Side ^ words[i + Side]) & left_squares;
      words[i] ^= changed << Side;
      words[i + Side] ^= changed;
    }
  }
  if constexpr (Side > 1) transpose_bits<Side / 2>(words);
}

/// The foreground in the 64 pixels from (x, y) on, which may lie beyond the row's end.
template <class T>
TILEWORK_HOST_INLINE std::uint64_t foreground_at(const Surface<const T, 1>& in, int x, int y) {
  const T* const pixels = in.row(y);
  if (in.is_packed()) return bits_where(x, in.width, [&](auto i) { return pixels[i] != 0; });
  std::uint64_t bits = 0;
  for (int i = lesser(x + strip_word_pixels, in.width) - 1; i >= x; --i) {
    bits = 2 * bits + (pixels[i * in.column_stride] != 0 ? 1 : 0);
  }
  return bits;
}

/// Rows of bits. Each has a column beyond the image, so that all its runs end.
struct BitRows {
  /// The most rows that are packed at once. Their bits are still in the cache when they are used.
  static constexpr int batch = 1024;

  std::uint64_t* bits;
  int words;

  std::uint64_t* row(int y) const { return bits + std::size_t(y) * words; }

  /// Packs the rows from `first` to `end`, which lie in the image and are at most a batch.
  template <class T>
  TILEWORK_HOST_INLINE void pack(const Surface<const T, 1>& in, int first, int end) const {
    if (runs_down_columns(in)) return pack_columns(in.transposed(), first, end);
    pack_rows(in, first, end);
  }

 private:
  template <class T>
  TILEWORK_ROW_LOOP void pack_rows(const Surface<const T, 1> in, int first, int end) const {
    std::uint64_t* word = row(first);
    for (int y = first, width = words * strip_word_pixels; y < end; ++y) {
      for (int x = 0; x < width; x += strip_word_pixels) *word++ = foreground_at(in, x, y);
    }
  }

  /// The rows of `columns` are the image's columns.
  template <class T>
  TILEWORK_ROW_LOOP void pack_columns(const Surface<const T, 1> columns, int first, int end) const {
    constexpr int side = strip_word_pixels;
    const int count = divide_up(end - first, side);
    BitSquare squares[batch / side];
    for (int word = 0; word < words; ++word) {
      for (int i = 0, x = word * side; i < side; ++i, ++x) {
        for (int k = 0; k < count; ++k) {
          squares[k][i] = x < columns.height ? foreground_at(columns, first + k * side, x) : 0;
        }
      }
      for (int k = 0, top = first; k < count; ++k, top += side) {
        transpose_bits(squares[k]);
        for (int j = 0; j < lesser(end - top, side); ++j) row(top + j)[word] = squares[k][j];
      }
    }
  }
};

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
