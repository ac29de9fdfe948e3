// A GPU thread's view of its team, and the words through which teams signal one another.
#pragma once

#include <tilework/hardware/warp.hpp>

#include <cstdint>

namespace tilework::detail {

/// What `launch_teams` gives to each thread. Kernels take its type as a template parameter.
template <int Threads>
struct GpuTeam {
  static constexpr int size = Threads;
  using Warp = detail::Warp;

  int rank;   ///< This thread, within the team.
  int index;  ///< This team, among all.
  int count;  ///< The number of teams.

  KOKKOS_FORCEINLINE_FUNCTION Warp warp() const { return {int(unsigned(rank) % Warp::width)}; }
  KOKKOS_FORCEINLINE_FUNCTION int warp_index() const { return unsigned(rank) / Warp::width; }

  KOKKOS_FORCEINLINE_FUNCTION void barrier() const {
#ifdef TILEWORK_ON_DEVICE
    __syncthreads();
#endif
  }

  /// A barrier that also tells whether any thread's `vote` is true.
  KOKKOS_FORCEINLINE_FUNCTION bool any(bool vote) const {
#ifdef TILEWORK_ON_DEVICE
    return __syncthreads_or(vote) != 0;
#else
    return vote;
#endif
  }

  /// Goes in a loop that waits for another team.
  KOKKOS_FORCEINLINE_FUNCTION void pause() const {}

  /// The team's one uninitialised `T` in shared memory. A kernel has under 48 KiB.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T& shared() const {
#ifdef TILEWORK_ON_DEVICE
    alignas(16) alignas(T) __shared__ unsigned char bytes[sizeof(T)];
#else
    alignas(16) alignas(T) static unsigned char bytes[sizeof(T)];  // Compiled, never run.
#endif
    return *reinterpret_cast<T*>(bytes);
  }

  /// The same for the type that a kernel names `Room`, which may be as large as the GPU allows.
  template <class Room>
  KOKKOS_FORCEINLINE_FUNCTION Room& room() const {
#ifdef __CUDA_ARCH__
    extern __shared__ __align__(128) unsigned char bytes_of_room[];
    return *reinterpret_cast<Room*>(bytes_of_room);
#else
    return shared<Room>();
#endif
  }
};

/// Returns 0 to the first of `count` callers, 1 to the next, and so on. The last leaves 0 behind.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t take_ticket(std::uint32_t* counter, std::uint32_t count) {
#ifdef TILEWORK_ON_DEVICE
  return atomicInc(counter, count - 1);
#else
  const std::uint32_t ticket = __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
  if (ticket == count - 1) __atomic_store_n(counter, 0, __ATOMIC_RELAXED);
  return ticket;
#endif
}

/// Reads words that another team may be writing. Each is atomic, and orders nothing else. An even
/// number of words starts at a multiple of 16 bytes.
template <int Count>
KOKKOS_FORCEINLINE_FUNCTION void load_relaxed(const std::uint64_t* from,
                                              std::uint64_t (&to)[Count]) {
  TILEWORK_UNROLL
  for (int i = 0; i < Count; ++i) {
#ifdef __CUDA_ARCH__
    if constexpr (Count % 2 != 0) {
      asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(to[i]) : "l"(from + i));
    } else if (i % 2 == 0) {
      asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(to[i]), "=l"(to[i + 1])
                   : "l"(from + i));
    }
#else
    to[i] = __atomic_load_n(from + i, __ATOMIC_RELAXED);
#endif
  }
}

KOKKOS_FORCEINLINE_FUNCTION void store_relaxed(std::uint64_t* word, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(word), "l"(value));
#else
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
#endif
}

}  // namespace tilework::detail
