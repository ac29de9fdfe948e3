// Tells each key of a task which segment it is in.
#pragma once

#include <tilework/sort/engine/gpu/agenda.hpp>

#include <cstdint>

namespace tilework::detail::sorting::on_gpu {

/// In shared memory.
template <int Capacity>
struct SegmentMap {
  /// For 32 keys.
  struct alignas(8) Word {
    std::uint32_t heads;   ///< A bit for each key that starts a segment.
    std::uint16_t before;  ///< The start of the first key's segment.
    std::uint16_t after;   ///< The end of the last key's.
  };

  struct Extent {
    std::uint32_t begin;
    std::uint32_t end;
  };

  Word words[(Capacity + 31) / 32];

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team& team) {
    for (int i = team.rank; i * 32 < Capacity; i += Team::size) words[i].heads = 0;
  }

  /// A barrier must stand before this and after it. Returns the longest that this thread saw.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t fill(const Team& team, const Segments& segments,
                                                 const Task& task) {
    const std::size_t count = greater<std::size_t>(task.segments.size(), 1);
    const auto start = [&](std::size_t i) -> std::uint32_t {
      return i == 0       ? 0
             : i == count ? task.size
                          : segments.start(task.segments.begin + i) - task.begin;
    };
    std::uint32_t longest = 0;
    for (std::size_t i = team.rank; i < count; i += Team::size) {
      const std::uint32_t begin = start(i);
      const std::uint32_t end = start(i + 1);
      if (begin == end) continue;
      longest = greater(longest, end - begin);
      add_relaxed(words[begin / 32].heads, 1U << begin % 32);
      TILEWORK_NO_UNROLL
      for (std::uint32_t word = begin / 32; word * 32 < end; ++word) {
        if (word * 32 >= begin) words[word].before = begin;
        if (word * 32 + 32 <= end || end == task.size) words[word].after = end;
      }
    }
    return longest;
  }

  KOKKOS_FORCEINLINE_FUNCTION Extent around(std::uint32_t i) const {
    const Word word = words[i / 32];
    const std::uint32_t above = ~1U << i % 32;
    const std::uint32_t earlier = word.heads & ~above;
    const std::uint32_t later = word.heads & above;
    return {earlier != 0 ? (i & ~31U) + highest_bit(earlier) : word.before,
            later != 0 ? (i & ~31U) + lowest_bit(later) : word.after};
  }
};

}  // namespace tilework::detail::sorting::on_gpu
