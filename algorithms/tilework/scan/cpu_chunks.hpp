// How a CPU thread walks a block: in short chunks, between which it fetches its next block.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/scan/sequences.hpp>

#include <cstddef>
#include <cstdint>

namespace tilework::detail::scan {

struct Range {
  std::size_t begin;
  std::size_t end;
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

/// As many elements as a mask of flags has bits.
inline constexpr std::size_t flag_chunk = 64;

/// Where the chunk lies that is fetched at `step` of a walk over a whole block.
template <class T, std::size_t Chunk>
constexpr std::size_t fetched_at(std::size_t step) {
  constexpr std::size_t streams = CpuTuning<T>::streams;
  return step % streams * (CpuTuning<T>::block / streams) + step / streams * Chunk;
}

TILEWORK_HOST_INLINE void prefetch(Bytes bytes) {
  for (std::size_t at = 0; at < bytes.size; at += cpu::line_bytes) {
    cpu::prefetch<cpu::Level::third>(bytes.data + at);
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

/// One bit for each of up to 64 flags. They are found by a loop that the compiler vectorises.
template <class Job>
TILEWORK_HOST_INLINE std::uint64_t flags_of(const Job& job, std::size_t at, std::size_t count) {
  alignas(flag_chunk) unsigned char flags[flag_chunk] = {};
  const auto find = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) flags[i] = job.later_flag(at + i);
  };
  if (count == flag_chunk && at != 0) {
    find(0, flag_chunk);
  } else {
    flags[0] = job.flag(at, job.value(at));
    find(1, count);
  }
  std::uint64_t mask = 0;
  for (std::size_t i = 0; i < flag_chunk; i += 8) {
    // The product gathers the low bits of eight little-endian bytes in its top byte.
    mask |= cpu::load<std::uint64_t>(flags + i) * 0x0102040810204080 >> 56 << i;
  }
  return mask;
}

/// Writes `value(i)` for each set bit i of `mask` to `to`, and returns how many.
template <class T, class Value>
TILEWORK_HOST_INLINE std::size_t pick(std::uint64_t mask, T* to, const Value& value) {
  if (~mask == 0) {
    for (std::size_t i = 0; i < flag_chunk; ++i) to[i] = value(i);
    return flag_chunk;
  }
  const std::size_t count = __builtin_popcountll(mask);
  const auto take = [&](std::size_t k) {
    to[k] = value(__builtin_ctzll(mask));
    mask &= mask - 1;
  };
  std::size_t k = 0;
  for (; k + 4 <= count; k += 4) {
    for (std::size_t each = 0; each < 4; ++each) take(k + each);
  }
  for (; k < count; ++k) take(k);
  return count;
}

}  // namespace tilework::detail::scan
