// Turns a test of 64 pixels into a word of bits, in a CPU's vector registers.
#pragma once

#include <tilework/hardware/simd.hpp>
#include <tilework/image/pixel.hpp>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// Bit i is `is_set(i)`, for the first `count`.
template <class Test>
TILEWORK_HOST_INLINE std::uint64_t bits_where(int count, const Test& is_set) {
  unsigned char bytes[64];
  if (count >= 64) {
    TILEWORK_KEEP_AS_LOOP
    for (int i = 0; i < 64; ++i) bytes[i] = is_set(i) ? 255 : 0;
  } else {
    for (auto& byte : bytes) byte = 0;
    for (int i = 0; i < count; ++i) bytes[i] = is_set(i) ? 255 : 0;
  }
  return cpu::top_bits(bytes);
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
