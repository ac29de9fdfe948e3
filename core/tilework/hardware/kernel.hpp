// Starts a GPU kernel on the stream of a Kokkos instance.
//
// Measured on an H100, a Kokkos::TeamPolicy adds 1 µs to a launch, and its loop over the league
// takes so many registers that a scan with flags runs up to a fifth longer.
#pragma once

#include <tilework/hardware/team.hpp>

#include <algorithm>
#include <utility>

namespace tilework::detail::gpu {

#ifdef TILEWORK_HAS_GPU

/// A short kernel may declare `starts_early`. From Hopper on, its teams are then set up while the
/// kernel before it runs, and wait for that to end.
#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDA_ARCH_LIST__)
constexpr int oldest_architecture = std::min({__CUDA_ARCH_LIST__});
template <class Kernel>
constexpr bool starts_early = oldest_architecture >= 900 && requires {
  Kernel::starts_early;
};
#define TILEWORK_CAN_START_EARLY
#endif

// Static, since each translation unit has its own copy of the locks behind large atomics.
template <int Threads, int Resident, class Kernel>
#ifdef __NVCC__
static __global__ __launch_bounds__(Threads, Resident) void run_teams(
    const __grid_constant__ Kernel kernel) {
#else
// HIP takes the warps for each of a compute unit's four SIMDs, here those of two teams.
static __global__ __launch_bounds__(Threads,
                                    (Threads + 127) /
                                        128) void run_teams([[maybe_unused]] const Kernel kernel) {
#endif
#if defined(TILEWORK_CAN_START_EARLY) && defined(__CUDA_ARCH__)
  if constexpr (starts_early<Kernel>) {
    asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" : : : "memory");
  }
#endif
#ifdef TILEWORK_ON_DEVICE
  kernel(GpuTeam<Threads>{int(threadIdx.x), int(blockIdx.x), int(gridDim.x)});
#endif
}

/// Kokkos does this on the default stream, which would break a graph that is being captured.
static inline void prepare_atomic_locks() {
  [[maybe_unused]] static const bool is_done = [] {
    constexpr const char* action = "prepare the locks of atomics";
    auto mode = TILEWORK_GPU(StreamCaptureModeRelaxed);
    check(TILEWORK_GPU(ThreadExchangeStreamCaptureMode)(&mode), action);
    TILEWORK_GPU(Stream_t) aside{};
    check(TILEWORK_GPU(StreamCreateWithFlags)(&aside, TILEWORK_GPU(StreamNonBlocking)), action);
    for_each_lock_table([&](auto& symbol, const auto& value) {
      check(TILEWORK_GPU(MemcpyToSymbolAsync)(symbol, &value, sizeof(symbol), 0,
                                              TILEWORK_GPU(MemcpyHostToDevice), aside),
            action);
    });
    check(TILEWORK_GPU(StreamSynchronize)(aside), action);
    check(TILEWORK_GPU(StreamDestroy)(aside), action);
    check(TILEWORK_GPU(ThreadExchangeStreamCaptureMode)(&mode), action);
    return true;
  }();
}

/// The shared memory that a launch must ask for. CUDA gives more than 48 KiB only on request.
template <class Kernel>
std::size_t allow_room([[maybe_unused]] const void* function, [[maybe_unused]] int device) {
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (requires { typename Kernel::Room; }) {
    constexpr int bytes = sizeof(typename Kernel::Room);
    // Each translation unit has its own copy of the function.
    thread_local std::pair<const void*, int> allowed{};
    if (allowed == std::pair(function, device)) return bytes;
    check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
          "get shared memory for a kernel");
    allowed = {function, device};
    return bytes;
  }
#endif
  return 0;
}

template <int Threads, int Resident, class Kernel>
void queue_teams(const GpuSpace& exec, int teams, const Kernel& kernel) {
  choose_device(device_of(exec));
  prepare_atomic_locks();
  const auto* function = reinterpret_cast<const void*>(&run_teams<Threads, Resident, Kernel>);
  void* arguments[] = {const_cast<Kernel*>(&kernel)};
  const std::size_t room = allow_room<Kernel>(function, device_of(exec));
#ifdef TILEWORK_CAN_START_EARLY
  if constexpr (starts_early<Kernel>) {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t launch{dim3(teams), dim3(Threads), room, stream_of(exec), &early, 1};
    return check(cudaLaunchKernelExC(&launch, function, arguments), "launch a kernel");
  }
#endif
  check(TILEWORK_GPU(LaunchKernel)(function, dim3(teams), dim3(Threads), arguments, room,
                                   stream_of(exec)),
        "launch a kernel");
}

#else

template <int Threads, int Resident, class Exec, class Kernel>
void queue_teams(const Exec&, int, const Kernel&);

#endif

}  // namespace tilework::detail::gpu
