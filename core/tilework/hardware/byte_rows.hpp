// Work on rows of small integers for which x86-64 has instructions that compilers do not find.
#pragma once

#include <tilework/hardware/byte_pair.hpp>
#include <tilework/hardware/simd.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::cpu {

/// `weigh_row` and `look_up_row` take at least this many pixels.
inline constexpr int least_byte_row = 32;

#ifdef __x86_64__
inline constexpr bool has_byte_rows = true;

using Words = Simd<std::uint32_t>;

#define TILEWORK_INSTRUCTION(function, instruction)             \
  TILEWORK_HOST_INLINE Words function(Words a, Words b) {       \
    asm(instruction " %2, %1, %0" : "=x"(a) : "x"(a), "xm"(b)); \
    return a;                                                   \
  }

// Each works within both halves of a register. A negative index picks 0.
TILEWORK_INSTRUCTION(pick_by_index, "vpshufb")
TILEWORK_INSTRUCTION(sum_byte_products_in_pairs, "vpmaddubsw")
TILEWORK_INSTRUCTION(sum_products_in_pairs, "vpmaddwd")
TILEWORK_INSTRUCTION(narrow_words, "vpackusdw")
TILEWORK_INSTRUCTION(narrow_halves, "vpackuswb")
TILEWORK_INSTRUCTION(subtract_saturating, "vpsubsb")
#undef TILEWORK_INSTRUCTION

TILEWORK_HOST_INLINE Words in_both_halves(const std::uint8_t* bytes) {
  Words result;
  asm("vbroadcasti128 %1, %0" : "=x"(result) : "m"(*reinterpret_cast<const char(*)[16]>(bytes)));
  return result;
}

/// The 16 bytes at `low`, and then those at `high`.
TILEWORK_HOST_INLINE Words in_halves(const std::uint8_t* low, const std::uint8_t* high) {
  Words result = in_both_halves(low);
  asm("vinserti128 $1, %1, %0, %0"
      : "+x"(result)
      : "m"(*reinterpret_cast<const char(*)[16]>(high)));
  return result;
}

/// a·b + c with one rounding.
template <class Floats>
TILEWORK_HOST_INLINE Floats fused_product(Floats a, Floats b, Floats c) {
  asm("vfmadd231ps %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
  return c;
}

template <class Integers>
TILEWORK_HOST_INLINE Simd<float> as_floats(Integers integers) {
  Simd<float> floats;
  asm("vcvtdq2ps %1, %0" : "=x"(floats) : "x"(integers));
  return floats;
}

/// Stores floats that a `T` holds, each as the nearest, with ties to even.
template <class T, class Floats>
TILEWORK_HOST_INLINE void store_rounded(T* out, Floats floats) {
  if constexpr (std::is_same_v<T, float>) {
    store(out, floats);
  } else {
    // Adding 1.5·2^23 leaves the rounded numbers in the low bytes.
    constexpr std::uint32_t first = sizeof(T) == 1 ? 0x0c080400 : 0x05040100;
    constexpr std::uint32_t second = 0x0d0c0908;
    const Words halves =
        pick_by_index(Words(floats + 0x1.8p23F), Words{first, second, 0, 0, first, second, 0, 0});
    const Words numbers =
        sizeof(T) == 1 ? permute_by(halves, Words{0, 4}) : permute<0, 1, 4, 5, 0, 1, 4, 5>(halves);
    std::memcpy(out, &numbers, 8 * sizeof(T));
  }
}

/// Calls `body(first)` for runs of 32 pixels, of which the last overlaps the one before.
template <class Body>
TILEWORK_HOST_INLINE void for_each_run(int pixels, const Body& body) {
  for (int next = 0; next < pixels; next += least_byte_row) {
    body(std::min(next, pixels - least_byte_row));
  }
}

/// The weighted mean of the first three channels of each pixel.
template <int Channels, unsigned A, unsigned B, unsigned C>
TILEWORK_ROW_LOOP void weigh_row(ByteWeights<A, B, C>, std::integral_constant<int, Channels>,
                                 const std::uint8_t* in, std::uint8_t* out, int pixels) {
  const Words starts = Words{0, 1, 2, 3, 0, 1, 2, 3} * Channels;
  const Words first_two = starts * 0x00010001 + 0x80018000;
  const Words third = starts + 0x80808002;
  const auto weigh_eight = [&](const std::uint8_t* run, unsigned part) {
    // The last load ends with the run, so of three channels it starts two words early.
    const unsigned early = Channels == 3 && part == 3 ? 2 : 0;
    auto bytes = load<Words>(run + 8 * Channels * part - 4 * early);
    if constexpr (Channels == 3) bytes = permute_by(bytes, Words{0, 1, 2, 0, 3, 4, 5, 0} + early);
    return (sum_products_in_pairs(pick_by_index(bytes, first_two), Words{} + (B << 16 | A)) +
            sum_products_in_pairs(pick_by_index(bytes, third), Words{} + C) + (1 << 14)) >>
           15;
  };
  for_each_run(pixels, [&](int first) {
    const std::uint8_t* run = in + first * Channels;
    const Words bytes = narrow_halves(narrow_words(weigh_eight(run, 0), weigh_eight(run, 1)),
                                      narrow_words(weigh_eight(run, 2), weigh_eight(run, 3)));
    store(out + first, permute<0, 4, 1, 5, 2, 6, 3, 7>(bytes));
  });
}

struct ThreeChannels {
  Simd<float> first;
  Simd<float> second;
  Simd<float> third;
};

/// The first three channels of eight pixels. No load goes past those.
template <int Channels>
TILEWORK_HOST_INLINE ThreeChannels channels_apart(const std::uint16_t* pixels) {
  constexpr unsigned pixel_bytes = 2 * Channels;
  // Of two pixels, the first two channels of each and then the third of each.
  const auto take_two = [pixels](int start, unsigned early) {
    const auto* const first = reinterpret_cast<const std::uint8_t*>(pixels + start * Channels);
    constexpr unsigned second = 0x01010101 * pixel_bytes;
    const Words places = Words{0x03020100, 0x03020100, 0x80800504, 0x80800504,
                               0x03020100, 0x03020100, 0x80800504, 0x80800504} +
                         Words{0, second, 0, second, 0, second, 0, second} + 0x01010101 * early;
    return pick_by_index(in_halves(first - early, first - early + 4 * pixel_bytes), places);
  };
  const Words front = take_two(0, 0);
  const Words back = take_two(2, 16 - 2 * pixel_bytes);
  const Words pairs = permute<0, 1, 8, 9, 4, 5, 12, 13>(front, back);
  const Words thirds = permute<2, 3, 10, 11, 6, 7, 14, 15>(front, back);
  return {as_floats(pairs & 0xffff), as_floats(pairs >> 16), as_floats(thirds)};
}

/// In both halves, lanes `A` and `B` of `low` and then lanes `C` and `D` of `high`.
template <int A, int B, int C, int D>
TILEWORK_HOST_INLINE Simd<float> two_of_each(Simd<float> low, Simd<float> high) {
  asm("vshufps %3, %2, %1, %0"
      : "=x"(low)
      : "x"(low), "x"(high), "i"(A | B << 2 | C << 4 | D << 6));
  return low;
}

template <int Channels>
TILEWORK_HOST_INLINE ThreeChannels channels_apart(const float* pixels) {
  // Four floats from `start` on, and as many four pixels later.
  const auto take = [pixels](int start) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(pixels + start);
    return Simd<float>(in_halves(bytes, bytes + 4 * Channels * sizeof(float)));
  };
  constexpr int early = Channels == 3 ? 1 : 0;
  const auto a = take(0), b = take(Channels), c = take(2 * Channels),
             d = take(3 * Channels - early);
  const auto front = two_of_each<0, 1, 0, 1>(a, b);
  const auto back = two_of_each<0, 1, early, early + 1>(c, d);
  return {two_of_each<0, 2, 0, 2>(front, back), two_of_each<1, 3, 1, 3>(front, back),
          two_of_each<0, 2, 0, 2>(two_of_each<2, 2, 2, 2>(a, b),
                                  two_of_each<2, 2, early + 2, 2>(c, d))};
}

/// `weigh_row` for 16 bits and floats, as a·first + (b·second + c·third) in floats.
template <int Channels, class T>
TILEWORK_ROW_LOOP void weigh_row(const float (&weights)[3], std::integral_constant<int, Channels>,
                                 const T* in, T* out, int pixels) {
  const Simd<float> a = Simd<float>{} + weights[0];
  const Simd<float> b = Simd<float>{} + weights[1];
  const Simd<float> c = Simd<float>{} + weights[2];
  for_each_run(pixels, [&](int run) {
    TILEWORK_UNROLL_TAPS
    for (int x = 0; x < least_byte_row; x += 8) {
      const auto [first, second, third] = channels_apart<Channels>(in + (run + x) * Channels);
      store_rounded(out + run + x, fused_product(a, first, fused_product(b, second, c * third)));
    }
  });
}

/// out[i] = table[in[i]]. Each half of the table is held as the changes between its 8 parts of 16,
/// and a byte gathers those of the parts up to its own.
TILEWORK_ROW_LOOP inline void look_up_row(const std::uint8_t* table, const std::uint8_t* in,
                                          std::uint8_t* out, int pixels) {
  Words changes[16];
  for (int part = 0; part < 16; ++part) {
    changes[part] = in_both_halves(table + 16 * part);
    if (part % 8 != 0) changes[part] ^= in_both_halves(table + 16 * (part - 1));
  }
  for_each_run(pixels, [&](int first) {
    auto low = load<Words>(in + first);
    Words high = low ^ 0x80808080;
    Words found{};
    for (int part = 0; part < 8; ++part) {
      found ^= pick_by_index(changes[part], low) ^ pick_by_index(changes[8 + part], high);
      low = subtract_saturating(low, Words{} + 0x10101010);
      high = subtract_saturating(high, Words{} + 0x10101010);
    }
    store(out + first, found);
  });
}

/// The running sums of eight bytes, as their product with a triangle of ones.
TILEWORK_HOST_INLINE Words running_sums(const std::uint8_t* bytes) {
  constexpr Words ones{0x01,       0x0101,     0x010101,   0x01010101,
                       0x01010101, 0x01010101, 0x01010101, 0x01010101};
  constexpr Words later_ones{0, 0, 0, 0, 0x01, 0x0101, 0x010101, 0x01010101};
  const Words pairs =
      sum_byte_products_in_pairs(Words{} + load<std::uint32_t>(bytes), ones) +
      sum_byte_products_in_pairs(Words{} + load<std::uint32_t>(bytes + 4), later_ones);
  return sum_products_in_pairs(pairs, Words{} + 0x00010001);
}

/// Goes on from `out[0]` with a row of a summed-area table, whose row before is `above`.
TILEWORK_ROW_LOOP inline void integrate_row(const std::uint8_t* in, const std::uint32_t* above,
                                            std::uint32_t* out, std::ptrdiff_t pixels) {
  const auto carry_to = [&](std::ptrdiff_t i) { return Words{} + (out[i - 1] - above[i - 1]); };
  ++out, ++above;
  Words carry = carry_to(0);
  const auto take_16 = [&](std::ptrdiff_t i) {
    const Words low = running_sums(in + i);
    const Words high = running_sums(in + i + 8) + permute<7, 7, 7, 7, 7, 7, 7, 7>(low);
    store(out + i, low + carry + load<Words>(above + i));
    store(out + i + 8, high + carry + load<Words>(above + i + 8));
    carry += permute<7, 7, 7, 7, 7, 7, 7, 7>(high);
  };
  constexpr int longest_scalar_rest = 4;
  std::ptrdiff_t i = 0;
  for (; i + 16 <= pixels; i += 16) take_16(i);
  if (i != 0 && pixels - i > longest_scalar_rest) {
    carry = carry_to(pixels - 16);
    return take_16(pixels - 16);
  }
  for (std::uint32_t sum = carry[0]; i < pixels; ++i) out[i] = above[i] + (sum += in[i]);
}

/// How many of 16 numbers, in any order, are at most `limit`.
TILEWORK_HOST_INLINE int count_up_to(const Simd<std::int16_t, 16>& numbers, std::int16_t limit) {
  std::uint32_t above = 0;
  asm("vpmovmskb %1, %0" : "=r"(above) : "x"(numbers > limit));
  return __builtin_popcount(~above) / 2;
}

#else
inline constexpr bool has_byte_rows = false;

template <class Floats>
TILEWORK_HOST_INLINE Floats fused_product(Floats a, Floats b, Floats c) {
  for (std::size_t i = 0; i < sizeof(c) / sizeof(float); ++i)
    c[i] = __builtin_fmaf(a[i], b[i], c[i]);
  return c;
}

TILEWORK_HOST_INLINE int count_up_to(const Simd<std::int16_t, 16>& numbers, std::int16_t limit) {
  int count = 0;
  for (int i = 0; i < 16; ++i) count += numbers[i] <= limit ? 1 : 0;
  return count;
}

// Declared so that code under `if constexpr (has_byte_rows)` can name them.
template <class... Arguments>
void weigh_row(const Arguments&...);
template <class... Arguments>
void look_up_row(const Arguments&...);
template <class... Arguments>
void integrate_row(const Arguments&...);
#endif

}  // namespace tilework::detail::cpu
TILEWORK_END_CPU_CODE
