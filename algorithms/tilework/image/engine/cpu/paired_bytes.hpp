// Weighted means of bytes on a CPU, two neighbouring elements at a time.
//
// Widening bytes in their order takes shuffles, for which a CPU has few units. A word of two bytes
// comes apart by a shift instead, so the sums down the even and the odd columns are kept apart:
//
//   input  a b c d e f      sums  A C E      result  a b c d e f
//                                 B D F
#pragma once

#include <tilework/image/engine/cpu/borders.hpp>
#include <tilework/image/engine/cpu/next_row.hpp>
#include <tilework/image/engine/cpu/row_slots.hpp>

#include <bit>
#include <cstdint>

namespace tilework::image::detail {

/// Whether `PairedRows` makes the rows of `Op`. It halves only those of one channel.
template <class Op, class Format>
inline constexpr bool takes_bytes_in_pairs =
    (is_mean_of_bytes<Op> && std::is_same_v<typename Format::Scalar, std::uint8_t> &&
     (shrink_of<Op> == 1 || (shrink_of<Op> == 2 && Format::elements == 1)) &&
     std::endian::native == std::endian::little);

/// A row of sums, whose odd elements lie `Plane` after the even ones.
template <int Channels, int Plane>
struct PairedFormat {
  static constexpr int channels = Channels;

  /// Where channel `c` of pixel `x` lies.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr std::ptrdiff_t offset(std::ptrdiff_t x, int c) {
    const std::ptrdiff_t element = x * Channels + c;
    return (element >> 1) + (element & 1) * Plane;
  }
};

/// A column of the words of two bytes from element `first` of `bytes` on, less their low `Shift`
/// bits.
template <class Window, int Shift>
struct WordColumn {
  const Window& bytes;
  std::ptrdiff_t first;

  KOKKOS_FORCEINLINE_FUNCTION std::uint16_t operator()(int, int dy) const {
    std::uint16_t word;
    __builtin_memcpy(&word, bytes.address(0, dy) + first, sizeof(word));
    return word >> Shift;
  }
};

/// The sums around one that is `Radius` pixels and `element` elements after `even`.
template <class Sums, int Radius>
struct PairedWindow {
  const std::uint16_t* even;
  int element;

  KOKKOS_FORCEINLINE_FUNCTION std::uint16_t operator()(int dx, int) const {
    return even[Sums::offset(Radius + dx, element)];
  }
};

TILEWORK_BEGIN_CPU_CODE

/// Deals the sums of `count` columns of elements out to `first` and `second`, in turn.
template <class Pass, class Window>
TILEWORK_ROW_LOOP void sum_pairs_down(const Pass pass, const Window& given, int count,
                                      std::uint16_t* __restrict first,
                                      std::uint16_t* __restrict second) {
  const HeldWindow<Pass, Window> held(given);
  in_whole_vectors<std::uint16_t>(count / 2, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    TILEWORK_INDEPENDENT_ITERATIONS
    for (std::ptrdiff_t i = begin; i < end; ++i) {
      const auto high = pass(WordColumn<Window, 8>{held.window, 2 * i});
      // The sum of whole words is that of their low bytes, and 256 times that of their high ones.
      first[i] = pass(WordColumn<Window, 0>{held.window, 2 * i}) - (high << 8);
      second[i] = high;
    }
  });
  if (count % 2 == 1) first[count / 2] = pass(held.window.moved(count - 1, 0));
}

/// Makes `count` elements of the result. `sums` is the first that they read, and an even one.
template <class Sums, class Pass>
TILEWORK_ROW_LOOP void mean_pairs_across(const Pass pass, const std::uint16_t* sums, int count,
                                         std::uint8_t* __restrict out) {
  const auto mean = [&](std::ptrdiff_t pair, int element) -> std::uint16_t {
    return pass(PairedWindow<Sums, Pass::radius_x>{sums + pair, element});
  };
  if constexpr (shrink_of<Pass> == 2) {
    in_whole_vectors<std::uint8_t>(count, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
      TILEWORK_INDEPENDENT_ITERATIONS
      for (std::ptrdiff_t i = begin; i < end; ++i) out[i] = mean(i, 0);
    });
  } else {
    in_whole_vectors<std::uint16_t>(count / 2, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
      TILEWORK_INDEPENDENT_ITERATIONS
      for (std::ptrdiff_t i = begin; i < end; ++i) {
        cpu::store(out + 2 * i, std::uint16_t(mean(i, 0) | mean(i, 1) << 8));
      }
    });
    if (count % 2 == 1) out[count - 1] = mean(count / 2, 0);
  }
}

/// The maker of the rows of both passes of `Op`. Like `RepeatedRows`, it sums only the columns
/// inside the image where the border `repeats` them.
template <class Op, class OutFormat, class Ring, int Plane>
struct PairedRows {
  using Format = OutFormat;

  const Op& op;
  Ring input;
  RowBorder<std::uint16_t> edge;
  bool repeats;
  int columns_read;
  int columns_made;
  RowSlots slot{1, 2 * Plane * sizeof(std::uint16_t)};

  void make(int y, std::uint8_t* out, const NextRow& next = {}) {
    constexpr int channels = Format::elements;
    constexpr int shrink = shrink_of<Op>;
    using Sums = PairedFormat<channels, Plane>;
    auto* const sums = static_cast<std::uint16_t*>(slot.at(0));
    const auto window = input.window(y * shrink);
    const int lead = repeats ? edge.lead() : 0;
    for_each_chunk(columns_read, input.next_after((y + 1) * shrink), {}, [&](int x, int count) {
      sum_pairs_down(op.before, window.moved(x * channels, x), count * channels,
                     sums + Sums::offset(lead + x, 0), sums + Sums::offset(lead + x, 1));
    });
    if (repeats) edge.template repeat_sides<Sums>(sums);
    for_each_chunk(columns_made, {}, next, [&](int x, int count) {
      mean_pairs_across<Sums>(cpu_form(op.last), sums + Sums::offset(x * shrink, 0),
                              count * channels, out + x * channels);
    });
  }
};

TILEWORK_END_CPU_CODE
}  // namespace tilework::image::detail
