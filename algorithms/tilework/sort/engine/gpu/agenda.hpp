// The work that a GPU sort has left: buckets to split, and tasks that fit into shared memory.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/hardware/atomics.hpp>
#include <tilework/sort/engine/count_leading.hpp>
#include <tilework/sort/engine/gpu/ruler.hpp>
#include <tilework/sort/engine/gpu/tuning.hpp>

#include <cstddef>
#include <cstdint>

namespace tilework::detail::sorting::on_gpu {

/// Keys that one team sorts, and leaves in the caller's arrays.
struct Task {
  std::uint64_t begin;
  std::uint32_t size;
  std::uint32_t side;  ///< 0 if they are in the caller's arrays, and 1 in the spare ones.
  Range segments;      ///< Empty if the keys are one segment.
};

/// What is known of a bucket's keys before they are counted.
template <class Bits>
struct Outlook {
  Bounds<Bits> bounds;  ///< On the first level they are a guess from a sample.
  // With two `bool`s, AMD's compiler would keep the padding on a stack.
  std::uint32_t prefers_other_ruler;
  std::uint32_t is_uneven;
};

/// Keys that are too many for a task. Teams count them in chunks, into a table with a row for each
/// chunk, a last row for the totals, and a column for each digit.
template <class Bits>
struct Bucket {
  std::uint64_t begin;
  std::uint64_t size;
  std::uint64_t first_cell;
  std::uint64_t highest;     ///< The count finds these three.
  std::uint64_t not_lowest;  ///< The complement, so that 0 stands for no key.
  std::uint32_t has_odd_keys;
  Outlook<Bits> outlook;
  std::uint32_t digits;
  std::uint32_t chunks;
  std::uint32_t chunk_keys;
  std::uint32_t first_slice;
  std::uint32_t row_groups;  ///< A power of 2. A slice of the table has a thread for each group.

  KOKKOS_FORCEINLINE_FUNCTION Range chunk(std::uint32_t index) const {
    return {begin + lesser(size, std::uint64_t{chunk_keys} * index),
            begin + lesser(size, std::uint64_t{chunk_keys} * (index + 1))};
  }

  template <class Order>
  KOKKOS_FORCEINLINE_FUNCTION auto ruler(const Order& order) const {
    return OpenRuler<Order, Bits>::of(order, outlook.bounds, digits, outlook.prefers_other_ruler);
  }
};

/// Items of work that any team may take. Teams wait for the last to be done.
struct Phase {
  alignas(64) std::uint64_t taken;
  alignas(64) std::uint64_t done;
};

struct Level {
  std::uint64_t buckets_and_chunks;  ///< One word, so that both are numbered in the same order.
  std::uint64_t cells;
  std::uint64_t slices;
  Phase count;
  Phase plan;
  Phase scatter;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t buckets() const { return buckets_and_chunks >> 32; }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t chunks() const { return buckets_and_chunks; }
};

/// The lists of one level. Those of even levels share their memory, as do those of odd ones.
template <class Bits>
struct Lists {
  Bucket<Bits>* buckets;
  std::uint32_t* first_chunks;
  std::uint32_t* bucket_of_slice;
};

template <class Shape>
struct Agenda {
  using Bits = typename Shape::Bits;

  static constexpr std::uint32_t least_digits = 32;
  static constexpr std::uint32_t least_keys_per_digit = 128;
  /// Uneven keys get this many digits for each task that they fill.
  static constexpr std::uint32_t spare_digits = 8;
  static constexpr std::uint32_t most_row_groups = 64;
  /// The first two levels may gain nothing. Each later one gains more than 4 bits, and the last two
  /// find that the keys are equal and move them home.
  static constexpr int most_levels = 4 + 2 * sizeof(typename Shape::Key);

  /// All zero at the start.
  struct Progress {
    std::uint64_t tasks;
    Phase survey;
    Level levels[most_levels + 1];
  };

  typename Shape::Job job;
  Pairs<typename Shape::Key, typename Shape::Value> spare;
  Progress* progress;
  Task* tasks;
  std::uint64_t* cells;
  Lists<Bits> even;
  Lists<Bits> odd;
  std::uint64_t chunk_keys;
  std::uint32_t task_keys;   ///< What a task should have.
  std::uint32_t top_digits;  ///< For the first of two planned levels.
  int planned_levels;        ///< Enough for keys that are spread evenly.

  KOKKOS_FORCEINLINE_FUNCTION auto side(std::uint32_t number) const {
    return number % 2 == 0 ? job.data : spare;
  }

  KOKKOS_FORCEINLINE_FUNCTION Lists<Bits> lists(int level) const {
    return level % 2 == 0 ? even : odd;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_task(Range keys, int level, Range segments = {}) const {
    if (keys.size() == 0) return;
    tasks[add_relaxed(progress->tasks, 1)] = {keys.begin, std::uint32_t(keys.size()),
                                              std::uint32_t(level % 2), segments};
  }

  /// Few digits are faster, and enough for even keys. A level that was not planned shows others.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t digits_for(std::uint64_t size, int level,
                                                       bool is_uneven) const {
    const bool is_planned = level < planned_levels && !is_uneven;
    std::uint64_t wanted = (size / task_keys + 1) * (is_planned ? 1 : spare_digits);
    if (is_planned && level < planned_levels - 1) wanted = top_digits;
    wanted = lesser(wanted, size / least_keys_per_digit);
    return greater(std::uint32_t(lesser<std::uint64_t>(wanted, Shape::digits)), least_digits);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_bucket(Range keys, int level, Outlook<Bits> outlook) const {
    const std::uint64_t size = keys.size();
    const std::uint32_t digits = digits_for(size, level, outlook.is_uneven);
    // Rounding down keeps the chunks of a level from just passing a whole number for each team.
    const auto parts = greater<std::uint64_t>((size + chunk_keys / 4) / chunk_keys, 1);
    constexpr std::uint32_t stretch = Shape::stretch;
    const auto each = static_cast<std::uint32_t>(divide_up(size, parts * stretch) * stretch);
    const auto chunks = static_cast<std::uint32_t>(divide_up(size, each));
    const auto row_groups = lesser(1U << highest_bit(chunks / 4 | 1), most_row_groups);
    const std::uint32_t slices = divide_up(digits * row_groups, Shape::threads);

    Level& own = progress->levels[level];
    const std::uint64_t before = add_relaxed(own.buckets_and_chunks, (1ULL << 32) + chunks);
    const std::uint64_t first_cell = add_relaxed(own.cells, (chunks + 1ULL) * digits);
    const auto first_slice = static_cast<std::uint32_t>(add_relaxed(own.slices, slices));
    const auto index = static_cast<std::uint32_t>(before >> 32);
    const Lists<Bits> to = lists(level);
    to.buckets[index] = {keys.begin, size,   first_cell, 0,    0,           0,
                         outlook,    digits, chunks,     each, first_slice, row_groups};
    to.first_chunks[index] = static_cast<std::uint32_t>(before);
    TILEWORK_NO_UNROLL
    for (std::uint32_t k = 0; k < slices; ++k) to.bucket_of_slice[first_slice + k] = index;
  }
};

/// How many of the first `count` parts start before `position`.
template <class Start>
KOKKOS_FORCEINLINE_FUNCTION std::size_t parts_before(const Start& start, std::size_t count,
                                                     std::uint64_t position) {
  return count_leading(count, [&](std::size_t part) { return start(part) < position; });
}

/// Gathers `count` neighbouring parts, be they digits or segments, into tasks: those that start in
/// one window of positions go together. If `part` is the last of its window, this
/// calls `small(parts)` for each task and `large()` if it is too large for one itself.
template <int Capacity, class Start, class Small, class Large>
KOKKOS_FORCEINLINE_FUNCTION void close_window(const Start& start, std::size_t count,
                                              std::size_t part, std::uint32_t window,
                                              const Small& small, const Large& large) {
  const std::uint64_t begin = start(part);
  const std::uint64_t end = start(part + 1);
  const std::uint64_t edge = begin - begin % window;
  if (part + 1 < count && end < edge + window) return;

  const std::size_t first = parts_before(start, part, edge);
  if (end - start(first) <= Capacity) return small(Range{first, part + 1});
  small(Range{first, part});
  if (end - begin <= Capacity) return small(Range{part, part + 1});
  large();
}

}  // namespace tilework::detail::sorting::on_gpu
