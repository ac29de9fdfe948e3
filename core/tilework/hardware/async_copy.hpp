// Copies from global to shared memory that need no registers, where the GPU has them.
#pragma once

#include <tilework/hardware/pack.hpp>

namespace tilework::detail {

/// A copy is up to a tenth slower if it moves 16 bytes to the other half of a sector.
inline constexpr int sector_bytes = 32;

/// Starts to copy 16 aligned bytes. They are there after `finish_copies_to_shared`.
KOKKOS_FORCEINLINE_FUNCTION void start_copy_to_shared(void* to, const void* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto place = static_cast<unsigned>(__cvta_generic_to_shared(to));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(place), "l"(from));
#else
  store_pack(static_cast<std::uint32_t*>(to),
             load_pack<4>(static_cast<const std::uint32_t*>(from)));
#endif
}

/// The same for one number of 4 or 8 bytes.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void start_number_to_shared(T* to, const T* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;"
               :
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))), "l"(from),
                 "n"(sizeof(T)));
#else
  *to = *from;
#endif
}

/// Waits for the calling thread's copies.
KOKKOS_FORCEINLINE_FUNCTION void finish_copies_to_shared() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

/// Makes a batch of the copies that the calling thread has started since the last one.
KOKKOS_FORCEINLINE_FUNCTION void close_batch_of_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" : : : "memory");
#endif
}

/// Waits for all of the calling thread's batches but the last `Pending`.
template <int Pending>
KOKKOS_FORCEINLINE_FUNCTION void finish_batches_of_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" : : "n"(Pending) : "memory");
#endif
}

}  // namespace tilework::detail
