// Turns a test of 64 pixels into a word of bits, in a CPU's vector registers.
#pragma once

#include <tilework/hardware/simd.hpp>
#include <tilework/image/pixel.hpp>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// Bit i is `is_set(i)`, for fewer than 64 indices from 0, eight at a time.
template <class Test>
TILEWORK_HOST_INLINE std::uint64_t few_bits_where(std::ptrdiff_t end, const Test& is_set) {
  std::uint64_t bits = 0;
  if (end < 8) {
    for (std::ptrdiff_t i = 0; i < end; ++i) bits |= std::uint64_t{is_set(i)} << i;
    return bits;
  }
  for (std::ptrdiff_t next = 0; next < end; next += 8) {
    const std::ptrdiff_t start = lesser(next, end - 8);
    unsigned char bytes[8];
    TILEWORK_KEEP_AS_LOOP
    for (std::ptrdiff_t i = 0; i < 8; ++i) bytes[i] = is_set(start + i) ? 255 : 0;
    bits |= cpu::top_bits(cpu::load<std::uint64_t>(bytes)) << start;
  }
  return bits;
}

/// Bit i is `is_set(first + i)`, or 0 from `end` on. `is_set` may get any index below `end`.
template <class Test>
TILEWORK_HOST_INLINE std::uint64_t bits_where(std::ptrdiff_t first, std::ptrdiff_t end,
                                              const Test& is_set) {
  if (first >= end) return 0;
  if (end < 64) return few_bits_where(end, is_set) >> first;
  const std::ptrdiff_t start = lesser(first, end - 64);
  unsigned char bytes[64];
  TILEWORK_KEEP_AS_LOOP
  for (std::ptrdiff_t i = 0; i < 64; ++i) bytes[i] = is_set(start + i) ? 255 : 0;
  return cpu::top_bits(bytes) >> (first - start);
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
