// How a CPU thread walks a block: in short chunks, between which it fetches its next block.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/scan/sequences.hpp>

#include <cstddef>

namespace tilework::detail::scan {

struct Range {
  std::size_t begin;
  std::size_t end;

  bool holds(std::size_t i) const { return begin <= i && i < end; }
};

/// Block sizes decide how floats round, so they must not depend on the machine or the threads.
template <class T>
struct CpuTuning {
  static constexpr std::size_t chunk =
      sizeof(T) <= 256 && 256 % sizeof(T) == 0 ? 256 / sizeof(T) : 16;
  static constexpr std::size_t block = 256 * chunk;
  /// A core reads faster from several pages at once than from one.
  static constexpr std::size_t streams = 4;
};

/// Where the chunk lies that is fetched at `step` of a walk over a whole block.
template <class T, std::size_t Chunk>
constexpr std::size_t fetched_at(std::size_t step) {
  constexpr std::size_t streams = CpuTuning<T>::streams;
  return step % streams * (CpuTuning<T>::block / streams) + step / streams * Chunk;
}

template <cpu::Level Into = cpu::Level::third>
TILEWORK_HOST_INLINE void prefetch(Bytes bytes) {
  for (std::size_t at = 0; at < bytes.size; at += cpu::line_bytes) {
    cpu::prefetch<Into>(bytes.data + at);
  }
}

/// Calls `visit(at, count)` for each chunk of `range`, and fetches `next` if it is a whole block.
template <std::size_t Chunk, class Job, class Visit>
TILEWORK_HOST_INLINE void for_chunks(const Job& job, Range range, Range next, const Visit& visit) {
  using T = typename Job::Value;
  const bool fetches = next.begin + CpuTuning<T>::block == next.end;
  for (std::size_t at = range.begin, step = 0; at < range.end; at += Chunk, ++step) {
    if (fetches) {
      const std::size_t ahead = next.begin + fetched_at<T, Chunk>(step);
      prefetch(memory_of(job.source, ahead, ahead + Chunk));
      if constexpr (Job::Rule::changes_values) prefetch(memory_of(job.flags, ahead, ahead + Chunk));
    }
    visit(at, range.end - at < Chunk ? range.end - at : Chunk);
  }
}

}  // namespace tilework::detail::scan
