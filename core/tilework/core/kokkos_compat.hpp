// Every difference between the Kokkos versions that Tilework builds with.
#pragma once

#include <Kokkos_Core.hpp>

#include <type_traits>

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

/// Whether several host threads may launch kernels, each on an instance of its own.
inline constexpr bool has_host_instances = KOKKOS_VERSION >= 40000;

/// The type of the operands of a functor's `join`.
template <class T>
using JoinOperand = std::conditional_t<(KOKKOS_VERSION < 30700), volatile T, T>;

template <class Exec>
void fence(const Exec& exec, [[maybe_unused]] const char* label) {
#if KOKKOS_VERSION >= 30500
  exec.fence(label);
#else
  exec.fence();
#endif
}

/// Asks that a kernel's functor travel as a launch argument, not through constant memory.
template <class Policy>
auto light_weight(const Policy& policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight_t{});
}

/// What Kokkos does before each launch, so that a kernel can use atomics on large types.
[[maybe_unused]] static void prepare_atomic_locks() {
#if defined(KOKKOS_ENABLE_CUDA)
  desul::ensure_cuda_lock_arrays_on_device();
#elif defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40100
  desul::ensure_hip_lock_arrays_on_device();
#elif defined(KOKKOS_ENABLE_HIP)
  KOKKOS_ENSURE_HIP_LOCK_ARRAYS_ON_DEVICE();
#endif
}

/// Runs `body` on the calling thread, and shows it to Kokkos Tools as a kernel of `exec`.
template <class Exec, class Body>
void run_as_kernel(const Exec& exec, const char* label, const Body& body) {
  const bool is_profiled = Kokkos::Tools::profileLibraryLoaded();
  std::uint64_t kernel = 0;
  if (is_profiled) {
    Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(exec), &kernel);
  }
  body();
  if (is_profiled) Kokkos::Tools::endParallelFor(kernel);
}

}  // namespace tilework::detail
