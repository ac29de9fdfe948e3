// Turns a test of 64 pixels into a word of bits, in a CPU's vector registers.
#pragma once

#include <tilework/hardware/simd.hpp>
#include <tilework/image/pixel.hpp>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// Bit i is `is_set(first + i)`, or 0 from `end` on. `is_set` may get any index from 0 to below
/// `end`.
template <class Test>
TILEWORK_HOST_INLINE std::uint64_t bits_where(std::ptrdiff_t first, std::ptrdiff_t end,
                                              const Test& is_set) {
  if (first >= end) return 0;
  unsigned char bytes[64];
  if (end < 64) {
    for (auto& byte : bytes) byte = 0;
    for (std::ptrdiff_t i = 0; i < end; ++i) bytes[i] = is_set(i) ? 255 : 0;
    return cpu::top_bits(bytes) >> first;
  }
  const std::ptrdiff_t start = lesser(first, end - 64);
  TILEWORK_KEEP_AS_LOOP
  for (std::ptrdiff_t i = 0; i < 64; ++i) bytes[i] = is_set(start + i) ? 255 : 0;
  return cpu::top_bits(bytes) >> (first - start);
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
