// The kernel that sorts tasks in shared memory: small inputs, short segments and the last buckets.
//
// A ruler over a task's keys puts one or two into each bin, and so each key near its place.
#pragma once

#include <tilework/sort/engine/gpu/nearly_sorted.hpp>
#include <tilework/sort/engine/gpu/rows.hpp>
#include <tilework/sort/engine/gpu/segment_map.hpp>
#include <tilework/team/prefix.hpp>

#include <cstdint>

namespace tilework::detail::sorting::on_gpu {

/// Calls `body(k, i)` for this thread's k-th key, at i.
template <int Items, class Team, class Body>
KOKKOS_FORCEINLINE_FUNCTION void for_each_own(const Team& team, int size, const Body& body) {
  for_each_row<Items, Team::size>(team.rank, size, [&](int k) TILEWORK_INLINE_ON_DEVICE {
    body(k, k * Team::size + team.rank);
  });
}

template <class Shape, Tag Kind>
class Finish {
  using Bits = typename Shape::Bits;
  using Key = typename Shape::Key;
  using Value = typename Shape::Value;
  using Map = SegmentMap<Shape::capacity>;

  static constexpr bool has_values = Shape::Job::has_values;
  static constexpr bool has_segments = Kind == Tag::segment_and_origin;
  static constexpr int threads = Shape::finish_threads;
  static constexpr int items = Shape::finish_items;
  using Sorted = NearlySorted<Bits, Kind, threads, items>;

  /// An odd number for each thread, so that they fall into different banks.
  static constexpr int bins_each = (items / (Kind == Tag::none ? 2 : 1) - 1) | 1;
  /// Segments up to these lengths are sorted by counting, for each key, those that come before it.
  static constexpr std::uint32_t short_on_average = 16;
  static constexpr std::uint32_t short_at_most = 128;
  /// Equal keys in a longer bin would land too far from their places in the order of racing warps.
  static constexpr std::uint32_t longest_raced_bin = 32;

 public:
  struct Room {
    Sorted sorted;
    union {
      std::uint32_t counters[bins_each * threads];
      Value values[has_values ? Shape::capacity : 1];
    };
    std::conditional_t<has_segments, Map, char> map;
  };

  /// A barrier must follow this before `run`.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void clear(const Team& team, Room& room) {
    TILEWORK_UNROLL
    for (int k = 0; k < bins_each; ++k) room.counters[k * threads + team.rank] = 0;
    if constexpr (has_segments) room.map.clear(team);
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Team& team, Room& room,
                                              const Agenda<Shape>& agenda, const Task& task,
                                              const Bits (&bits)[items], Spread<Bits> spread) {
    const int size = task.size;
    const auto from = agenda.side(task.side);
    Key* const keys = agenda.job.data.keys;
    // The sorted keys start at this place, so that they lie as in the sectors of the output.
    const int lead =
        reinterpret_cast<std::uintptr_t>(keys + task.begin) / sizeof(Key) % Shape::most_lead;
    const auto stage_values = [&]() TILEWORK_INLINE_ON_DEVICE {
      if constexpr (has_values) {
        start_staging<items>(team, room.values, from.values + task.begin, size);
      }
    };

    bool are_short = false;
    if constexpr (has_segments) {
      const std::uint32_t longest = room.map.fill(team, agenda.job.segments, task);
      are_short = !team.any(longest > short_at_most) &&
                  task.size <= task.segments.size() * short_on_average;
      if (are_short) {
        stage_values();
        rank_in_segments(team, room, bits, size, lead);
      }
    }
    if (!are_short) {
      place_in_bins(team, room, agenda.job.order, bits, spread.bounds, size, lead);
      if (team.rank < lead) room.sorted.set(team.rank, {});
      room.sorted.sort(team, lead + size, stage_values);
    }

    const auto key_of = [&](Bits own) { return agenda.job.order.key(own); };
    const auto gather = [&](auto* to, const auto& element_from) TILEWORK_INLINE_ON_DEVICE {
      finish_copies_to_shared();
      team.barrier();
      // The places around the items have no origin.
      write(team, room.sorted.tags, to + task.begin, lead, size,
            [&](std::uint32_t tag) { return element_from(lesser(tag & 0xffff, size - 1U)); });
    };
    if (Shape::Order::is_floating && Kind != Tag::none && spread.has_odd_keys) {
      // Their bits would not give these keys back.
      auto* staged = reinterpret_cast<Key*>(room.sorted.bits.stored);
      start_staging<items>(team, staged, from.keys + task.begin, size);
      gather(keys, [&](std::uint32_t i) { return staged[i]; });
    } else if (are_short) {
      gather(keys, [&](std::uint32_t i) { return key_of(room.sorted.bits.stored[i]); });
    } else {
      write(team, room.sorted.bits, keys + task.begin, lead, size, key_of);
    }
    if constexpr (has_values) {
      gather(agenda.job.data.values, [&](std::uint32_t i) { return room.values[i]; });
    }
  }

 private:
  template <class Team, class Array, class T, class Convert>
  KOKKOS_FORCEINLINE_FUNCTION static void write(const Team& team, const Array& sorted, T* to,
                                                int lead, int size, const Convert& convert) {
    constexpr int piece = 16 / sizeof(T) < Array::pack ? 16 / sizeof(T) : Array::pack;
    to = in_global_memory(to);
    TILEWORK_NO_UNROLL
    for (int i = team.rank * piece - lead; i < size; i += threads * piece) {
      const auto found = sorted.template read<piece>(i + lead);
      Pack<T, piece> elements;
      TILEWORK_UNROLL
      for (int k = 0; k < piece; ++k) elements[k] = convert(found[k]);
      store_piece(to, i, elements, -i, size - i);
    }
  }

  /// Sorts only the tags, and leaves the bits as they came.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void rank_in_segments(const Team& team, Room& room,
                                                           const Bits (&bits)[items], int size,
                                                           int lead) {
    using Plain = Item<Bits, Tag::origin>;
    constexpr int batch = 4;
    Bits* staged = room.sorted.bits.stored;
    for_each_own<items>(team, size, [&](int k, int i) { staged[i] = bits[k]; });
    team.barrier();
    TILEWORK_NO_UNROLL
    for (std::uint32_t i = team.rank; i < std::uint32_t(size); i += threads) {
      const auto extent = room.map.around(i);
      const Bits own = staged[i];
      int place = lead + extent.begin;
      const auto count = [&](int first, int length) TILEWORK_INLINE_ON_DEVICE {
        // With the positions counted from `first`, those of a batch are constants.
        const Plain mine{own, opaque(greater(int(i) - first, 0))};
        TILEWORK_UNROLL
        for (int k = 0; k < batch; ++k) {
          const bool is_before = Plain{staged[first + k], std::uint32_t(k)} < mine;
          if (is_before & (k < length)) ++place;
        }
      };
      int first = extent.begin;
      TILEWORK_NO_UNROLL
      for (; first + batch < int(extent.end); first += batch) count(first, batch);
      count(first, extent.end - first);
      room.sorted.tags.stored[room.sorted.tags.place(place)] = i;
    }
    team.barrier();
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void place_in_bins(const Team& team, Room& room,
                                                        const typename Shape::Order& order,
                                                        const Bits (&bits)[items],
                                                        Bounds<Bits> bounds, int size, int lead) {
    // Each segment has a share of the bins, and the ruler gives a fraction of that.
    constexpr int fraction_bits = 15;
    const std::uint32_t bins = greater(size * bins_each / items, 1);
    using Other =
        std::conditional_t<has_real_keys<typename Shape::Order>, ValueRuler<Bits>, BitRuler<Bits>>;
    const EitherRuler<Bits, Other> ruler(order, bounds, has_segments ? 1 << fraction_bits : bins,
                                         true);
    const auto for_each_bin = [&](const auto& body) TILEWORK_INLINE_ON_DEVICE {
      ruler.visit([&](const auto& digit_of) TILEWORK_INLINE_ON_DEVICE {
        const std::uint32_t nudge = digit_of.nudge_for(size);
        for_each_own<items>(team, size, [&](int k, int i) TILEWORK_INLINE_ON_DEVICE {
          std::uint32_t bin = digit_of(order.key(bits[k]), bits[k], i * nudge);
          if constexpr (has_segments) {
            const auto [begin, end] = room.map.around(i);
            bin = (begin + (bin * (end - begin) >> fraction_bits)) * bins_each / items;
          }
          body(k, i, bin);
        });
      });
    };

    for_each_bin([&](int, int, std::uint32_t bin) { add_relaxed(room.counters[bin], 1); });
    team.barrier();
    std::uint32_t* own = room.counters + team.rank * bins_each;
    std::uint32_t count = 0;
    TILEWORK_UNROLL
    for (int k = 0; k < bins_each; ++k) count += own[k];
    std::uint32_t start =
        lead + team_prefix<threads>(team, count, Plus{}, threads).inclusive - count;
    std::uint32_t longest = 0;
    TILEWORK_UNROLL
    for (int k = 0; k < bins_each; ++k) {
      const std::uint32_t in_bin = own[k];
      longest = greater(longest, in_bin);
      own[k] = start;
      start += in_bin;
    }
    if constexpr (Kind == Tag::none) {
      team.barrier();
    } else if (team.any(longest > longest_raced_bin)) {
      for_each_bin([&](int, int i, std::uint32_t bin) { room.sorted.tags.stored[i] = bin; });
      return place_in_order(team, room, bits, size);
    }
    for_each_bin([&](int k, int i, std::uint32_t bin) TILEWORK_INLINE_ON_DEVICE {
      room.sorted.set(add_relaxed(room.counters[bin], 1), {bits[k], tag_of(room, i)});
    });
  }

  /// The tags hold the keys' bins. One warp turns them all into places, so equal keys stay in
  /// order.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void place_in_order(const Team& team, Room& room,
                                                         const Bits (&bits)[items], int size) {
    constexpr int width = Team::Warp::width;
    constexpr int batch = 8;
    auto& tags = room.sorted.tags;
    team.barrier();
    TILEWORK_NO_UNROLL
    for (int first = 0; team.warp_index() == 0 && first < size; first += batch * width) {
      std::uint32_t* const own = tags.stored + first + team.rank;
      const int left = size - first - team.rank;
      std::uint32_t found[batch];
      TILEWORK_UNROLL
      for (int k = 0; k < batch; ++k) found[k] = k * width < left ? own[k * width] : 0;
      TILEWORK_UNROLL
      for (int k = 0; k < batch; ++k) {
        team.warp().barrier();
        if (k * width < left) found[k] = add_relaxed(room.counters[found[k]], 1);
      }
      TILEWORK_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (k * width < left) own[k * width] = found[k];
      }
    }
    team.barrier();
    std::uint32_t places[items]{};
    for_each_own<items>(team, size, [&](int k, int i) {
      places[k] = tags.stored[i];
      room.sorted.bits.stored[room.sorted.bits.place(places[k])] = bits[k];
    });
    team.barrier();
    for_each_own<items>(
        team, size, [&](int k, int i) { tags.stored[tags.place(places[k])] = tag_of(room, i); });
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t tag_of([[maybe_unused]] const Room& room,
                                                          int i) {
    if constexpr (has_segments) return i + (room.map.around(i).begin << 16);
    return i;
  }
};

template <class Shape>
struct FinishKernel {
  using Job = typename Shape::Job;
  using Bits = typename Shape::Bits;
  using Key = typename Shape::Key;
  using Quick = Finish<Shape, Job::has_values ? Tag::origin : Tag::none>;
  using Careful = Finish<Shape, Job::has_segments      ? Tag::segment_and_origin
                                : Shape::may_show_ties ? Tag::origin
                                                       : Tag::none>;
  static constexpr int items = Shape::finish_items;

  union Room {
    typename Quick::Room quick;
    typename Careful::Room careful;
  };

  Agenda<Shape> agenda;  ///< Without `progress`, all keys are one task.

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto& room = team.template room<Room>();
    const bool is_listed = agenda.progress != nullptr;
    // The tasks that were listed last are still in the cache.
    std::int64_t index = (is_listed ? std::int64_t(agenda.progress->tasks) : 1) - 1 - team.index;
    TILEWORK_NO_UNROLL
    for (; index >= 0; index -= team.count) {
      const Task task =
          is_listed ? agenda.tasks[index] : Task{0, std::uint32_t(agenda.job.size), 0, {}};
      Key keys[items]{};
      const Key* from = agenda.side(task.side).keys + task.begin;
      load_column<Team::size, Use::once>(from, team.rank, task.size, keys);
      if constexpr (Job::has_values) {
        prefetch(team, agenda.side(task.side).values + task.begin, task.size);
      }
      if (index >= team.count) {
        const Task& next = agenda.tasks[index - team.count];
        prefetch(team, agenda.side(next.side).keys + next.begin, next.size);
      }
      sort(team, room, task, keys);
      team.barrier();
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void sort(const Team& team, Room& room, Task task,
                                        const Key (&keys)[items]) const {
    const bool has_segments = Job::has_segments && task.segments.size() != 0;
    if (!has_segments) Quick::clear(team, room.quick);
    Bits bits[items]{};
    Observer<typename Shape::Order, Bits> observer{agenda.job.order};
    TILEWORK_UNROLL
    for (int k = 0; k < items; ++k) {
      bits[k] = agenda.job.order.bits(keys[k]);
      observer.include(keys[k]);
    }
    const Spread<Bits> spread = observer.of_team(team);

    if constexpr (!std::is_same_v<Careful, Quick>) {
      if (has_segments || (!Job::has_values && spread.has_odd_keys)) {
        Careful::clear(team, room.careful);
        team.barrier();
        return Careful::run(team, room.careful, agenda, task, bits, spread);
      }
    }
    Quick::run(team, room.quick, agenda, task, bits, spread);
  }
};

}  // namespace tilework::detail::sorting::on_gpu
