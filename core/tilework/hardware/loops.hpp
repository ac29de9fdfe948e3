// Hints for CPUs in loops that GPUs run too.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/hardware/gpu.hpp>

// Goes before a loop in which no iteration touches what another one writes. Unlike `restrict`, it
// allows an array to be both read and written.
#if defined(TILEWORK_ON_DEVICE)
#define TILEWORK_INDEPENDENT_ITERATIONS
#elif defined(__clang__)
// This also demands vectors, and Clang warns where a user's function has no vector form.
#pragma clang diagnostic ignored "-Wpass-failed"
#define TILEWORK_INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define TILEWORK_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#else
#define TILEWORK_INDEPENDENT_ITERATIONS
#endif

namespace tilework::detail {

/// `cpu::prefetch`. A GPU has its other threads to hide the wait.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_on_cpu([[maybe_unused]] const void* address) {
#ifndef TILEWORK_ON_DEVICE
  cpu::prefetch(address);
#endif
}

}  // namespace tilework::detail
