// How much shared memory the GPU that Kokkos was built for has.
#pragma once

#include <tilework/core/kokkos_compat.hpp>

namespace tilework::detail::gpu {

/// A lower bound, which limits how many teams a multiprocessor holds.
inline constexpr int shared_bytes_per_multiprocessor =
#if defined(KOKKOS_ARCH_HOPPER90) || defined(KOKKOS_ARCH_BLACKWELL100)
    228 << 10;
#elif defined(KOKKOS_ARCH_AMPERE80)
    164 << 10;
#else
    64 << 10;
#endif

}  // namespace tilework::detail::gpu
