// How a CPU thread walks a block: in short chunks, between which it fetches its next block.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/operands/cpu_writer.hpp>
#include <tilework/operands/prefetch.hpp>
#include <tilework/scan/engine/job.hpp>

#include <cstddef>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::scan {

/// Block sizes decide how floats round, so they must not depend on the machine or the threads.
template <class T>
struct CpuTuning {
  static constexpr std::size_t chunk =
      sizeof(T) <= 256 && 256 % sizeof(T) == 0 ? 256 / sizeof(T) : 16;
  static constexpr std::size_t block = 256 * chunk;
};

/// Whether a scan of `size` elements sends its results past the cache.
template <class T, class Exec>
bool streams_scan(const Exec& exec, std::size_t size) {
  return cpu::is_worth_streaming(exec, 2 * size * sizeof(T));
}

/// Calls `visit(at, count)` for each chunk of `range`, and fetches `next` if it is a whole block.
template <std::size_t Chunk, class Job, class Visit>
TILEWORK_HOST_INLINE void for_chunks(const Job& job, Range range, Range next, const Visit& visit) {
  using T = typename Job::Value;
  const bool fetches = next.begin + CpuTuning<T>::block == next.end;
  for (std::size_t at = range.begin; at < range.end; at += Chunk) {
    if (fetches) {
      const std::size_t ahead = next.begin + (at - range.begin);
      prefetch_elements<cpu::Level::third>(job.source, ahead, Chunk);
      if constexpr (Job::has_keys && Job::kind != Kind::selection) {
        prefetch_elements<cpu::Level::third>(job.flags.keys, ahead, Chunk);
      }
    }
    visit(at, range.end - at < Chunk ? range.end - at : Chunk);
  }
}

/// `count` values from `at` on, where they lie or else in `buffer`.
template <class Job, class T>
TILEWORK_HOST_INLINE const T* values_of(const Job& job, std::size_t at, std::size_t count,
                                        T* buffer) {
  if (const T* array = packed_as<T>(job.source)) return array + at;
  TILEWORK_INDEPENDENT_ITERATIONS
  for (std::size_t i = 0; i < count; ++i) buffer[i] = job.value(at + i);
  return buffer;
}

/// Calls `fill(at, count, to)` for each chunk of the results of a dense job.
template <std::size_t Chunk, class Job, class Fill>
TILEWORK_HOST_INLINE void write_dense(const Job& job, bool streams, Range range, Range next,
                                      const Fill& fill) {
  using T = typename Job::Value;
  T* const array = streams ? nullptr : packed_as<T>(job.sink.target);
  if (!Job::has_flags && array != nullptr && next.begin >= next.end) {
    return fill(range.begin, range.size(), array + range.begin);
  }
  CpuWriter<T, decltype(job.sink.target), Chunk> writer(job.sink.target, range.begin, streams);
  for_chunks<Chunk>(job, range, next, [&](std::size_t at, std::size_t count) {
    fill(at, count, array != nullptr ? array + at : writer.space());
    if (array == nullptr) writer.commit(count);
  });
}

}  // namespace tilework::detail::scan
TILEWORK_END_CPU_CODE
