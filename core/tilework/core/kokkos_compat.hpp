// Every difference between the Kokkos versions that Tilework builds with.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace tilework::detail {

/// Stands for a backend that this Kokkos does not have.
struct NotBuilt {};

#if defined(KOKKOS_ENABLE_CUDA)
#define TILEWORK_HAS_GPU
using GpuSpace = Kokkos::Cuda;
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40000
#define TILEWORK_HAS_GPU
using GpuSpace = Kokkos::HIP;
using PinnedSpace = Kokkos::HIPHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
#define TILEWORK_HAS_GPU
using GpuSpace = Kokkos::Experimental::HIP;
using PinnedSpace = Kokkos::Experimental::HIPHostPinnedSpace;
#else
using GpuSpace = NotBuilt;
using PinnedSpace = Kokkos::HostSpace;
#endif

/// 0 without HIP.
#if defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40000
inline constexpr int amd_warp_width = Kokkos::Impl::HIPTraits::WarpSize;
#elif defined(KOKKOS_ENABLE_HIP)
inline constexpr int amd_warp_width = Kokkos::Experimental::Impl::HIPTraits::WarpSize;
#else
inline constexpr int amd_warp_width = 0;
#endif

#ifdef KOKKOS_ENABLE_SERIAL
using SerialSpace = Kokkos::Serial;
#else
using SerialSpace = NotBuilt;
#endif

#ifdef KOKKOS_ENABLE_OPENMP
using OpenMpSpace = Kokkos::OpenMP;
#else
using OpenMpSpace = NotBuilt;
#endif

/// The default backend if it is none of those, as Kokkos::Threads is.
using OtherSpace =
    std::conditional_t<std::is_same_v<Kokkos::DefaultExecutionSpace, GpuSpace> ||
                           std::is_same_v<Kokkos::DefaultExecutionSpace, SerialSpace> ||
                           std::is_same_v<Kokkos::DefaultExecutionSpace, OpenMpSpace>,
                       NotBuilt, Kokkos::DefaultExecutionSpace>;

/// Kokkos' 16-bit numbers. Where a backend has none, they are `float`.
using Half = Kokkos::Experimental::half_t;
#ifdef KOKKOS_BHALF_T_IS_FLOAT
using BrainHalf = Kokkos::Experimental::bhalf_t;
#else
using BrainHalf = float;
#endif

template <class Exec>
void fence(const Exec& exec, [[maybe_unused]] const char* label) {
#if KOKKOS_VERSION >= 30500
  exec.fence(label);
#else
  exec.fence();
#endif
}

/// Calls `set(symbol, value)` for each variable on the device through which this translation unit's
/// kernels find the locks behind atomics on large types. Kokkos sets them at its first launch.
template <class Set>
static void for_each_lock_table([[maybe_unused]] const Set& set) {
#if defined(KOKKOS_ENABLE_CUDA)
  using namespace desul::Impl;
  set(CUDA_SPACE_ATOMIC_LOCKS_DEVICE, CUDA_SPACE_ATOMIC_LOCKS_DEVICE_h);
  set(CUDA_SPACE_ATOMIC_LOCKS_NODE, CUDA_SPACE_ATOMIC_LOCKS_NODE_h);
#elif defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40100
  using namespace desul::Impl;
  set(HIP_SPACE_ATOMIC_LOCKS_DEVICE, HIP_SPACE_ATOMIC_LOCKS_DEVICE_h);
  set(HIP_SPACE_ATOMIC_LOCKS_NODE, HIP_SPACE_ATOMIC_LOCKS_NODE_h);
#elif defined(KOKKOS_ENABLE_HIP)
  set(Kokkos::Impl::g_device_hip_lock_arrays, Kokkos::Impl::g_host_hip_lock_arrays);
#endif
}

/// Returns `make()`. Copies of Views that it makes count no references, as those in Kokkos' own
/// copy of a functor do, so threads that take subviews of them do not fight over a counter.
template <class Make>
auto uncounted(const Make& make) {
  using Record = Kokkos::Impl::SharedAllocationRecord<void, void>;
  struct Pause {
    bool was_counting = Record::tracking_enabled() != 0;
    Pause() { Record::tracking_disable(); }
    ~Pause() {
      if (was_counting) Record::tracking_enable();
    }
  } const pause;
  return make();
}

template <class Policy>
inline constexpr bool asks_for_occupancy = Policy::experimental_contains_desired_occupancy;

/// Of an MDRangePolicy.
template <class Policy>
bool has_default_tiles(const Policy& policy) {
  return policy.impl_tune_tile_size();
}

template <class Policy>
std::pair<std::int64_t, std::int64_t> bounds_of(const Policy& policy, int index) {
  return {policy.m_lower[index], policy.m_upper[index]};
}

/// Runs `body` on the calling thread, and shows it to Kokkos Tools as a kernel of `exec`.
template <class Exec, class Body>
void run_as_kernel(const Exec& exec, const char* label, const Body& body) {
  const bool is_profiled = Kokkos::Tools::profileLibraryLoaded();
  std::uint64_t kernel = 0;
  if (is_profiled) {
    const typename Exec::execution_space& space = exec;
    Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(space), &kernel);
  }
  body();
  if (is_profiled) Kokkos::Tools::endParallelFor(kernel);
}

}  // namespace tilework::detail
