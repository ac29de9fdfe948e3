// Atomic updates of a word in a GPU's shared or global memory, which order nothing else.
//
// Kokkos' atomics ask at run time which memory a word is in, and so miss the instructions that
// count in shared memory.
#pragma once

#include <tilework/hardware/gpu.hpp>

#include <cstdint>

namespace tilework::detail {

/// Returns the word as it was.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t add_relaxed(std::uint32_t& word, std::uint32_t amount) {
#ifdef TILEWORK_ON_DEVICE
  return atomicAdd(&word, amount);
#else
  return __atomic_fetch_add(&word, amount, __ATOMIC_RELAXED);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION std::uint64_t add_relaxed(std::uint64_t& word, std::uint64_t amount) {
#ifdef TILEWORK_ON_DEVICE
  return atomicAdd(reinterpret_cast<unsigned long long*>(&word), amount);
#else
  return __atomic_fetch_add(&word, amount, __ATOMIC_RELAXED);
#endif
}

/// Raises the word to at least `value`.
KOKKOS_FORCEINLINE_FUNCTION void raise_relaxed(std::uint64_t& word, std::uint64_t value) {
#ifdef TILEWORK_ON_DEVICE
  atomicMax(reinterpret_cast<unsigned long long*>(&word), value);
#else
  Kokkos::atomic_fetch_max(&word, value);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION void raise_relaxed(std::uint32_t& word, std::uint32_t value) {
#ifdef TILEWORK_ON_DEVICE
  atomicMax(&word, value);
#else
  Kokkos::atomic_fetch_max(&word, value);
#endif
}

/// Sets the word to `value` if it is `expected`. Returns it as it was.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t replace_relaxed(std::uint32_t& word,
                                                          std::uint32_t expected,
                                                          std::uint32_t value) {
#ifdef TILEWORK_ON_DEVICE
  return atomicCAS(&word, expected, value);
#else
  return Kokkos::atomic_compare_exchange(&word, expected, value);
#endif
}

/// A team that sees a word which this thread writes later, and then calls this itself, also sees
/// what this thread wrote or saw earlier.
KOKKOS_FORCEINLINE_FUNCTION void order_memory_of_device() {
#ifdef TILEWORK_ON_DEVICE
  __threadfence();
#else
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

}  // namespace tilework::detail
