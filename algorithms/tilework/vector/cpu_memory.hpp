// How CPU threads move the operands of vector statements that are too large for the cache.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/vector/accesses.hpp>
#include <tilework/vector/nodes.hpp>

#include <algorithm>
#include <cstring>
#include <vector>

namespace tilework::detail::vec {

struct CpuTuning {
  static constexpr std::size_t run_bytes = 512;
  static constexpr std::size_t short_run_bytes = 32;
  /// A block has one partial result. Blocks depend on the length alone, never on the threads.
  static constexpr std::size_t least_block_runs = 16;
  static constexpr std::size_t most_blocks = 4096;
  static constexpr std::size_t most_runs_for_one_thread = 128;
  /// A core reads faster from several pages at once, so it takes turns at several stretches.
  static constexpr std::size_t pages_at_once = 8;
  static constexpr std::size_t most_stretches = 4;
  static constexpr std::size_t prefetch_bytes = 1024;
};

/// The address of an element of a contiguous array.
TILEWORK_HOST_INLINE char* address_in(const Footprint& array, std::size_t i) {
  return reinterpret_cast<char*>(array.start + i * array.run);  // NOLINT(performance-no-int-to-ptr)
}

/// By default the operands are in the cache, and need no help.
struct MemoryPlan {
  bool is_far = false;
  unsigned stretches = 1;
  std::vector<Footprint> prefetched;
  Footprint streamed{};  ///< An output that nothing reads first, in runs of whole lines.

  void fit(const Accesses& accesses, std::size_t run) {
    const std::size_t bytes = accesses.bytes();
    is_far = bytes > cpu::cache_bytes() / 4;  // Other cores have their share of it.
    if (!is_far) return;
    std::size_t arrays = 0;
    accesses.for_each_array([&](const Access& array) {
      ++arrays;
      const Footprint& elements = array.elements;
      if (array.reach != Reach::own_element || elements.period != elements.run) return;
      if (array.effect == Effect::write && bytes > cpu::cache_bytes() && streamed.count == 0 &&
          run * elements.run % cpu::line_bytes == 0) {
        streamed = elements;
      } else {
        prefetched.push_back(elements);
      }
    });
    stretches =
        std::clamp<std::size_t>(CpuTuning::pages_at_once / arrays, 1, CpuTuning::most_stretches);
  }

  /// Asks for what comes some way after the `count` elements from `first`.
  TILEWORK_HOST_INLINE void prefetch_after(std::size_t first, std::size_t count) const {
    for (const Footprint& array : prefetched) {
      const char* ahead = address_in(array, first) + CpuTuning::prefetch_bytes;
      for (std::size_t byte = 0; byte < count * array.run; byte += cpu::line_bytes) {
        cpu::prefetch<cpu::Level::first>(ahead + byte);
      }
    }
  }
};

/// Points the nodes of one array to a buffer that holds only the current run.
struct Redirect {
  const void* array;
  void* buffer;

  template <class T, bool Strided>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Array<T, Strided>& node) const {
    if (node.data == array) node = {static_cast<T*>(buffer), 1, 0};
  }

  template <class Node>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Node&) const {}
};

/// Each run of a streamed output is made here, where later statements read it too.
template <std::size_t Bytes>
class RunBuffer {
  static constexpr std::size_t line = cpu::line_bytes;

 public:
  char* data() { return bytes_ + line; }

  /// Streams the run to `to`. A line that it shares with the next run of its stretch waits for
  /// that, because a line that is stored in parts is first read from memory.
  TILEWORK_HOST_INLINE void send(char* to, std::size_t bytes, unsigned stretch, bool is_first,
                                 bool is_last) {
    const std::size_t shared = reinterpret_cast<std::uintptr_t>(to) % line;
    const std::size_t before = is_first ? 0 : shared;
    const std::size_t after = is_last ? 0 : shared;
    if (before != 0) std::memcpy(bytes_, waiting_[stretch], line);
    cpu::stream_bytes(to - before, data() - before, before + bytes - after);
    if (after != 0) std::memcpy(waiting_[stretch], bytes_ + bytes, line);
  }

 private:
  alignas(line) char bytes_[line + Bytes];
  alignas(line) char waiting_[CpuTuning::most_stretches][line];
};

}  // namespace tilework::detail::vec
