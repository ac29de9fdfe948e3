// Which row of the tuning tables a GPU takes, by the architecture that Kokkos was built for.
#pragma once

#include <tilework/core/kokkos_compat.hpp>

namespace tilework::detail {

/// CDNA has 64 lanes to a warp, and the others 32.
enum class GpuFamily { nvidia, cdna, rdna };

/// Tests specialise this to run each row in the emulator.
template <class Exec>
inline constexpr GpuFamily family_of = amd_warp_width == 64   ? GpuFamily::cdna
                                       : amd_warp_width == 32 ? GpuFamily::rdna
                                                              : GpuFamily::nvidia;

/// The least shared memory of a multiprocessor or compute unit, which limits its teams.
inline constexpr int shared_bytes_per_multiprocessor =
#if defined(KOKKOS_ARCH_HOPPER90) || defined(KOKKOS_ARCH_BLACKWELL100)
    228 << 10;
#elif defined(KOKKOS_ARCH_AMPERE80)
    164 << 10;
#else
    64 << 10;
#endif

/// The same, which tests specialise to run the largest tiles in the emulator.
template <class Exec>
inline constexpr int shared_bytes_of = shared_bytes_per_multiprocessor;

/// The least number of threads that it holds, which is Turing's where shared memory is small.
inline constexpr int threads_per_multiprocessor =
    shared_bytes_per_multiprocessor > 64 << 10 ? 2048 : 1024;

}  // namespace tilework::detail
