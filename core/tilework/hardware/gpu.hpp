// The calls that Tilework makes to the CUDA or HIP runtime, under one set of names.
#pragma once

#include <tilework/core/kokkos_compat.hpp>
#include <tilework/hardware/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#if defined(KOKKOS_ENABLE_CUDA)
#define TILEWORK_GPU(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define TILEWORK_GPU(name) hip##name
#endif

namespace tilework::detail::gpu {

#if defined(KOKKOS_ENABLE_HIP) && defined(TILEWORK_PLAIN_HIP)
inline constexpr bool is_tuned = false;
#else
inline constexpr bool is_tuned = true;
#endif

/// What tells one queue of work from every other.
struct QueueId {
  int device;
  unsigned long long stream;
  bool operator==(const QueueId&) const = default;
};

struct Properties {
  int multiprocessors;
  std::size_t cache_bytes;
};

#ifdef TILEWORK_HAS_GPU

inline void check(TILEWORK_GPU(Error_t) status, const char* action) {
  if (status == TILEWORK_GPU(Success)) return;
  static_cast<void>(TILEWORK_GPU(GetLastError)());  // Or Kokkos' next launch would report it.
  throw std::runtime_error(std::string("tilework: could not ") + action + ": " +
                           TILEWORK_GPU(GetErrorString)(status));
}

#if defined(KOKKOS_ENABLE_CUDA)
inline cudaStream_t stream_of(const GpuSpace& exec) { return exec.cuda_stream(); }
inline int device_of(const GpuSpace& exec) { return exec.cuda_device(); }

inline Properties properties_of(const GpuSpace& exec) {
  const auto& device = exec.cuda_device_prop();
  return {device.multiProcessorCount, static_cast<std::size_t>(device.l2CacheSize)};
}

inline QueueId queue_of(const GpuSpace& exec) {
  QueueId id{device_of(exec), 0};
  check(cudaStreamGetId(stream_of(exec), &id.stream), "identify a stream");
  return id;
}
#else
inline hipStream_t stream_of(const GpuSpace& exec) { return exec.hip_stream(); }
inline int device_of(const GpuSpace& exec) { return exec.hip_device(); }

inline Properties properties_of(const GpuSpace& exec) {
  const auto& device = exec.hip_device_prop();
  return {device.multiProcessorCount, static_cast<std::size_t>(device.l2CacheSize)};
}

inline QueueId queue_of(const GpuSpace& exec) {
  return {device_of(exec), reinterpret_cast<std::uintptr_t>(stream_of(exec))};
}
#endif

/// Whether work queued on `exec` goes into a graph.
inline bool is_capturing(const GpuSpace& exec) {
  TILEWORK_GPU(StreamCaptureStatus) status{};
  check(TILEWORK_GPU(StreamIsCapturing)(stream_of(exec), &status), "query a stream");
  return status != TILEWORK_GPU(StreamCaptureStatusNone);
}

inline void choose_device(int device) { check(TILEWORK_GPU(SetDevice)(device), "choose a device"); }

inline std::size_t free_bytes(const GpuSpace& exec) {
  std::size_t unused = 0;
  std::size_t total = 0;
  choose_device(device_of(exec));
  check(TILEWORK_GPU(MemGetInfo)(&unused, &total), "query a GPU's memory");
  return unused;
}

/// Kokkos' own allocator may be hipMallocAsync, which runs out early before ROCm 7, and whose
/// memory is freed without waiting for other streams.
inline void* allocate(int device, std::size_t bytes) {
  choose_device(device);
  void* memory = nullptr;
  check(TILEWORK_GPU(Malloc)(&memory, bytes), "allocate working memory");
  return memory;
}

/// Waits for the kernels that use the memory.
inline void free(void* memory) noexcept { static_cast<void>(TILEWORK_GPU(Free)(memory)); }

inline void queue_zero(const GpuSpace& exec, void* memory, std::size_t bytes) {
  choose_device(device_of(exec));
  check(TILEWORK_GPU(MemsetAsync)(memory, 0, bytes, stream_of(exec)), "clear device memory");
}

inline void* queue_allocate(const GpuSpace& exec, std::size_t bytes) {
  void* memory = nullptr;
  check(TILEWORK_GPU(MallocAsync)(&memory, bytes, stream_of(exec)), "allocate device memory");
  return memory;
}

inline void queue_free(const GpuSpace& exec, void* memory) noexcept {
  static_cast<void>(TILEWORK_GPU(FreeAsync)(memory, stream_of(exec)));
}

#else

// Declared so that code under `if constexpr (is_gpu<Exec>)` can name them.
template <class Exec>
Properties properties_of(const Exec&);
template <class Exec>
int device_of(const Exec&);
template <class Exec>
QueueId queue_of(const Exec&);
template <class Exec>
bool is_capturing(const Exec&);
template <class Exec>
std::size_t free_bytes(const Exec&);
template <class Exec>
void queue_zero(const Exec&, void*, std::size_t);
template <class Exec>
void* queue_allocate(const Exec&, std::size_t);
template <class Exec>
void queue_free(const Exec&, void*) noexcept;

#endif

}  // namespace tilework::detail::gpu
