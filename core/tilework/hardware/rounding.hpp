// Keeps the rounding of a result independent of the results that a GPU thread computes beside it.
#pragma once

#include <tilework/core/kokkos_compat.hpp>

#include <type_traits>

namespace tilework::detail {

/// The same number, whose products a GPU's compiler shares with no other use of it. It would fuse a
/// shared product with its sum in some places and not in others.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T unshared(T number) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::is_same_v<T, float>) asm volatile("" : "+f"(number));
  if constexpr (std::is_same_v<T, double>) asm volatile("" : "+d"(number));
  if constexpr (std::is_same_v<T, int>) asm volatile("" : "+r"(number));
#elif defined(__HIP_DEVICE_COMPILE__)
  if constexpr (sizeof(T) >= 4) asm volatile("" : "+v"(number));
#endif
  return number;
}

}  // namespace tilework::detail
