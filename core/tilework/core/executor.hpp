// Which of an algorithm's three executors an execution space gets.
#pragma once

#include <tilework/core/kokkos_compat.hpp>
#include <tilework/hardware/gpu.hpp>

#include <type_traits>

namespace tilework::detail {

enum class Executor {
  plain,  ///< Kokkos' own patterns: any backend, any layout.
  cpu,
  gpu
};

/// Serial or OpenMP: a kernel has finished when its launch returns.
template <class Exec>
inline constexpr bool is_cpu =
    std::is_same_v<Exec, SerialSpace> || std::is_same_v<Exec, OpenMpSpace>;

/// CUDA or HIP.
template <class Exec>
inline constexpr bool is_gpu = std::is_same_v<Exec, GpuSpace>;

template <class Exec>
inline constexpr Executor executor_for = is_cpu<Exec>                   ? Executor::cpu
                                         : is_gpu<Exec>&& gpu::is_tuned ? Executor::gpu
                                                                        : Executor::plain;

}  // namespace tilework::detail
