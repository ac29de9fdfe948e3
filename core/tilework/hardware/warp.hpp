// What the lanes of a warp do together: shuffles, ballots and a barrier.
//
// Code that uses a warp takes its type as a template parameter, so that tests can run it on a CPU
// with 32 or 64 emulated lanes. A CPU thread is a warp of one lane.
#pragma once

#include <tilework/hardware/gpu.hpp>

#include <cstdint>
#include <cstring>

namespace tilework::detail {

/// Copies the bytes of `from` into a `To`, which needs no default constructor. On an AMD GPU
/// plain memcpy is a loop, which would put both in memory.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To bits_as(const From& from) {
  static_assert(sizeof(To) <= sizeof(From));
  union Storage {
    KOKKOS_FORCEINLINE_FUNCTION Storage() {}  // NOLINT(modernize-use-equals-default)
    To value;
  } storage;
  __builtin_memcpy(static_cast<void*>(&storage.value), &from, sizeof(To));
  return storage.value;
}

/// A value of any trivially copyable type, as the 32-bit words that hardware moves.
template <class T>
struct Words {
  static constexpr int count = (sizeof(T) + 3) / 4;
  std::uint32_t word[count];

  KOKKOS_FORCEINLINE_FUNCTION static Words of(const T& value) {
    Words words{};
    __builtin_memcpy(words.word, &value, sizeof(T));
    return words;
  }
  KOKKOS_FORCEINLINE_FUNCTION T value() const { return bits_as<T>(word); }
};

KOKKOS_FORCEINLINE_FUNCTION int count_bits(std::uint64_t mask) {
#ifdef TILEWORK_ON_DEVICE
  return __popcll(mask);
#else
  return __builtin_popcountll(mask);
#endif
}

/// The position of the lowest set bit of a mask that is not 0.
KOKKOS_FORCEINLINE_FUNCTION int lowest_bit(std::uint64_t mask) {
  return count_bits((mask - 1) & ~mask);
}

/// The position of the highest set bit of a mask that is not 0.
KOKKOS_FORCEINLINE_FUNCTION int highest_bit(std::uint64_t mask) {
#ifdef TILEWORK_ON_DEVICE
  return 63 - __clzll(static_cast<long long>(mask));
#else
  return 63 - __builtin_clzll(mask);
#endif
}

/// The upper half of the product.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
#ifdef TILEWORK_ON_DEVICE
  return __umulhi(a, b);
#else
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
#endif
}

/// The calling thread's warp. Its first `lanes` lanes must all make each call.
struct Warp {
#if defined(__CUDA_ARCH__)
  static constexpr int width = 32;
#elif defined(__HIP_DEVICE_COMPILE__) && defined(__GFX9__)
  static constexpr int width = 64;
#elif defined(__HIP_DEVICE_COMPILE__)
  static constexpr int width = 32;
#else
  static constexpr int width = 1;
#endif

  /// CUDA waits only for the lanes of a mask that are running, and a constant mask is faster.
  static constexpr std::uint32_t all_lanes = ~0U;

  int lane = 0;
  int lanes = width;

  /// The `value` of lane `source`.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T shuffle(const T& value, [[maybe_unused]] int source) const {
    auto words = Words<T>::of(value);
    TILEWORK_UNROLL
    for ([[maybe_unused]] auto& word : words.word) {
#if defined(__CUDA_ARCH__)
      word = __shfl_sync(all_lanes, word, source);
#elif defined(__HIP_DEVICE_COMPILE__)
      word = __shfl(word, source);
#endif
    }
    return words.value();
  }

  /// The `value` of the lane `distance` below, or the caller's own where there is none.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T shuffle_up(const T& value, [[maybe_unused]] int distance) const {
    auto words = Words<T>::of(value);
    TILEWORK_UNROLL
    for ([[maybe_unused]] auto& word : words.word) {
#if defined(__CUDA_ARCH__)
      word = __shfl_up_sync(all_lanes, word, distance);
#elif defined(__HIP_DEVICE_COMPILE__)
      word = __shfl_up(word, distance);
#endif
    }
    return words.value();
  }

  /// One bit for each lane whose `vote` is true.
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t ballot(bool vote) const {
#if defined(__CUDA_ARCH__)
    return __ballot_sync(all_lanes, vote);
#elif defined(__HIP_DEVICE_COMPILE__)
    return __ballot(vote);
#else
    return vote ? 1 : 0;
#endif
  }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  /// The sum and the maximum over a whole warp, on GPUs where each is one instruction.
  __device__ std::uint32_t sum(std::uint32_t value) const {
    return __reduce_add_sync(all_lanes, value);
  }
  __device__ std::uint32_t largest(std::uint32_t value) const {
    return __reduce_max_sync(all_lanes, value);
  }
#endif

  /// Waits for the other lanes, and sees what they wrote to shared memory.
  KOKKOS_FORCEINLINE_FUNCTION void barrier() const {
#if defined(__CUDA_ARCH__)
    __syncwarp();
#elif defined(__HIP_DEVICE_COMPILE__)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
  }
};

}  // namespace tilework::detail
