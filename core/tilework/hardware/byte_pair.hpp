// Byte shuffles, and two 16-bit lanes in one GPU register.
#pragma once

#include <tilework/hardware/warp.hpp>

#include <cstdint>

namespace tilework::detail {

/// Four of the eight bytes of `low` and `high`, named by the hexadecimal digits of `selector`.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t pick_bytes(std::uint32_t low, std::uint32_t high,
                                                     std::uint32_t selector) {
#if defined(__CUDA_ARCH__)
  return __byte_perm(low, high, selector);
#elif defined(__HIP_DEVICE_COMPILE__)
  const std::uint32_t digit_in_each_byte = (selector & 0x7) | (selector & 0x70) << 4 |
                                           (selector & 0x700) << 8 | (selector & 0x7000) << 12;
  return __builtin_amdgcn_perm(high, low, digit_in_each_byte);
#else
  const std::uint64_t both = std::uint64_t{high} << 32 | low;
  std::uint32_t picked = 0;
  for (int i = 0; i < 4; ++i) picked |= (both >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return picked;
#endif
}

/// The four of those bytes from the one at `first` modulo 4 on.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t bytes_from(std::uint32_t low, std::uint32_t high,
                                                     std::uint32_t first) {
#if defined(__CUDA_ARCH__)
  return __funnelshift_r(low, high, 8 * first);
#elif defined(__HIP_DEVICE_COMPILE__)
  return __builtin_amdgcn_alignbyte(high, low, first % 4);
#else
  return static_cast<std::uint32_t>((std::uint64_t{high} << 32 | low) >> 8 * (first % 4));
#endif
}

/// The two bytes in `half` 0 or 1 of a word, weighted by the halves of `weights`.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t weigh_two_bytes(std::uint32_t weights,
                                                          std::uint32_t bytes, int half) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
  return half == 0 ? __dp2a_lo(weights, bytes, 0U) : __dp2a_hi(weights, bytes, 0U);
#else
  const std::uint32_t pair = bytes >> 16 * half;
  return (weights & 0xffff) * (pair & 0xff) + (weights >> 16) * (pair >> 8 & 0xff);
#endif
}

/// Weights that add up to 2^15.
template <unsigned A, unsigned B, unsigned C>
struct ByteWeights {
  /// The nearest byte to the weighted mean.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint8_t mean(std::uint8_t a, std::uint8_t b,
                                                       std::uint8_t c) {
    return (A * a + B * b + C * c + (1 << 14)) >> 15;
  }
};

/// Two numbers that started as bytes. No result may leave the range from 0 to 65535.
struct BytePair {
  std::uint32_t bits;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t low() const { return bits & 0xffff; }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t high() const { return bits >> 16; }

  KOKKOS_FORCEINLINE_FUNCTION BytePair operator+(BytePair other) const {
    return {bits + other.bits};
  }
  KOKKOS_FORCEINLINE_FUNCTION BytePair operator+(std::uint32_t term) const {
    return {bits + term * 0x10001};
  }
  KOKKOS_FORCEINLINE_FUNCTION BytePair operator*(std::uint32_t factor) const {
    return {bits * factor};
  }

  /// For a constant divisor of at most 256, and quotients that are bytes.
  KOKKOS_FORCEINLINE_FUNCTION BytePair operator/(std::uint32_t divisor) const {
    if (divisor == 256) return {pick_bytes(bits, 0, 0x4341)};
    if ((divisor & (divisor - 1)) == 0) return {bits / divisor & 0xff00ff};
    const std::uint32_t inverse = (1U << 24) / divisor + 1;
    return {pick_bytes(low() * inverse, high() * inverse, 0x7733) & 0xff00ff};
  }
};

#ifdef __HIP_DEVICE_COMPILE__
using Halves = std::uint16_t __attribute__((vector_size(4)));
#endif

KOKKOS_FORCEINLINE_FUNCTION BytePair lesser(BytePair a, BytePair b) {
#if defined(__CUDA_ARCH__)
  return {__vminu2(a.bits, b.bits)};
#elif defined(__HIP_DEVICE_COMPILE__)
  return {std::uint32_t(__builtin_elementwise_min(Halves(a.bits), Halves(b.bits)))};
#else
  return {(a.low() < b.low() ? a : b).low() | (a.high() < b.high() ? a : b).high() << 16};
#endif
}

KOKKOS_FORCEINLINE_FUNCTION BytePair greater(BytePair a, BytePair b) {
#if defined(__CUDA_ARCH__)
  return {__vmaxu2(a.bits, b.bits)};
#elif defined(__HIP_DEVICE_COMPILE__)
  return {std::uint32_t(__builtin_elementwise_max(Halves(a.bits), Halves(b.bits)))};
#else
  return {(a.low() < b.low() ? b : a).low() | (a.high() < b.high() ? b : a).high() << 16};
#endif
}

}  // namespace tilework::detail
