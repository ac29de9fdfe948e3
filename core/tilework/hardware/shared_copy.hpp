// Copies from a GPU's global to its shared memory that do not pass through registers.
#pragma once

#include <tilework/hardware/pack.hpp>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define TILEWORK_HAS_SHARED_COPY
#endif

// Goes before a loop that would only grow in code by being unrolled.
#ifdef TILEWORK_ON_DEVICE
#define TILEWORK_NO_UNROLL _Pragma("unroll 1")
#else
#define TILEWORK_NO_UNROLL
#endif

namespace tilework::detail {

/// Starts a copy of 16 bytes. Both addresses are multiples of 16.
KOKKOS_FORCEINLINE_FUNCTION void start_shared_copy(unsigned char* to, const unsigned char* from) {
#ifdef TILEWORK_HAS_SHARED_COPY
  const auto offset = static_cast<unsigned>(__cvta_generic_to_shared(to));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(offset), "l"(from));
#else
  store_pack(to, load_pack<16>(from));
#endif
}

/// Waits for the calling thread's copies.
KOKKOS_FORCEINLINE_FUNCTION void finish_shared_copies() {
#ifdef TILEWORK_HAS_SHARED_COPY
  asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

}  // namespace tilework::detail
