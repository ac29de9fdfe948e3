// Moves the keys of a chunk to their digits' places in the other arrays, a tile at a time.
//
// A write to part of a sector of 32 bytes costs as much as several whole ones. So each digit has a
// region of whole units in shared memory, which lie as its keys will in the output. What is left in
// its last unit is carried to the next tile:
//
//     | c c k k | k k k k | k . . . |      c  carried   k  of this tile   .  unset
//      written now          carried
//
// Atomics rank the keys, which is twice as fast as ballots. Where equal keys can be told apart,
// each warp has its own counters and a stretch of the tile. Only the lanes of one atomic can then
// come out of order, since no GPU promises how it serves them. So the order is checked, and mended.
#pragma once

#include <tilework/sort/engine/gpu/agenda.hpp>
#include <tilework/sort/engine/gpu/rows.hpp>
#include <tilework/team/prefix.hpp>

#include <cstdint>

namespace tilework::detail::sorting::on_gpu {

/// Neighbouring threads share a digit, its counters and its carried keys.
template <class Shape, class Team>
KOKKOS_FORCEINLINE_FUNCTION int own_digit(const Team& team) {
  return unsigned(team.rank) / Shape::sharers;
}

template <class Shape, bool IsStable>
class Scatter {
  using Key = typename Shape::Key;
  using Value = typename Shape::Value;
  using Ruler = OpenRuler<typename Shape::Order, typename Shape::Bits>;

  static constexpr bool has_values = Shape::Job::has_values;
  static constexpr int threads = Shape::threads;
  static constexpr int width = Shape::width;
  static constexpr int unit = Shape::template unit<IsStable>;
  static constexpr int items = Shape::template scatter_items<IsStable>;
  static constexpr int tile = threads * items;
  static constexpr int area = tile + 2 * unit * Shape::digits;
  static constexpr int sets = IsStable ? Shape::warps : 1;

  static constexpr int sharers = Shape::sharers;
  static constexpr int sets_each = IsStable ? sets / sharers : 1;
  static constexpr int carried_each = unit / sharers;

  /// A digit in the upper half, and a rank in the lower.
  using Slot = std::uint32_t;
  static constexpr std::uint16_t no_origin = 0xffff;

  /// The places of a digit.
  struct alignas(16) Region {
    std::uint64_t goal;  ///< From a place in shared memory to one in the output.
    int begin;           ///< Any places before this belong to an earlier chunk.
    std::uint16_t tail;  ///< The start of the last unit, which is not whole.
    std::uint16_t end;
  };

 public:
  struct Room {
    Ruler ruler;  ///< Here it takes no registers.
    Region regions[Shape::digits];
    alignas(32) Key keys[area];
    alignas(32) Value values[has_values ? area : 1];
    alignas(16) std::uint16_t origins[IsStable ? area + 8 : 1];
    /// The padding gives the threads of a digit different banks.
    std::uint32_t counters[sets][Shape::digits + 32 / sets];
    /// With these apart, a team's one set of counters can be cleared without a barrier of its own.
    std::uint32_t starts[IsStable ? 1 : Shape::digits];
  };

  /// `cursor` is the place for the first key with this thread's `own_digit`.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Team& team, Room& room, const Ruler& ruler,
                                              int digits, Pairs<Key, Value> from, int size,
                                              Pairs<Key, Value> to, std::uint64_t cursor) {
    const int lane = team.warp().lane;
    const int first = team.warp_index() * width * items;
    Key keys[items]{};
    load_column<width, Use::once>(from.keys + first, lane, size - first, keys);
    const int foreign = (reinterpret_cast<std::uintptr_t>(to.keys) / sizeof(Key) + cursor) % unit;
    if (team.rank % sharers == 0) {
      room.regions[own_digit<Shape>(team)] = {cursor - foreign, foreign, 0, std::uint16_t(foreign)};
    }
    if (team.rank == 0) room.ruler = ruler;
    clear_counters(team, room, digits);
    team.barrier();

    // A tile is written before the team knows whether it is in order, and again if it was not.
    int places = 0;
    bool has_fallen = false;
    const auto write_tile = [&]() TILEWORK_INLINE_ON_DEVICE {
      Ruler(room.ruler).visit([&](const auto& digit_of) TILEWORK_INLINE_ON_DEVICE {
        has_fallen = write(team, room, digit_of, to, places);
      });
    };
    const auto settle = [&]() TILEWORK_INLINE_ON_DEVICE {
      if constexpr (!IsStable) {
        team.barrier();
      } else if (team.any(has_fallen)) {
        mend(team, room, places);
        write_tile();
        team.barrier();
      }
    };

    TILEWORK_NO_UNROLL
    for (; size > 0; size -= tile) {
      const int in_tile = lesser(size, tile);
      if constexpr (has_values) prefetch(team, from.values, in_tile);
      Slot slots[items];
      Ruler(room.ruler).visit([&](const auto& digit_of) TILEWORK_INLINE_ON_DEVICE {
        TILEWORK_UNROLL
        for (int k = 0; k < items; ++k) slots[k] = digit_of(keys[k]);
      });
      rank(team, room, slots, size - first);
      settle();
      places = lay_out(team, room, digits);
      [[maybe_unused]] Value values[items]{};
      if constexpr (has_values) {
        load_column<width, Use::once>(from.values + first, lane, size - first, values);
        from.values += in_tile;
      }
      team.barrier();

      const std::uint32_t* starts = IsStable ? counters_of(team, room) : room.starts;
      const auto for_each_key = [&](const auto& body) TILEWORK_INLINE_ON_DEVICE {
        for_each_row<items, width, items>(lane, size - first, body);
      };
      for_each_key([&](int k) { slots[k] = starts[slots[k] >> 16] + (slots[k] & 0xffff); });
      for_each_key([&](int k) {
        room.keys[slots[k]] = keys[k];
        if constexpr (IsStable) room.origins[slots[k]] = first + lane + k * width;
      });
      if constexpr (has_values) for_each_key([&](int k) { room.values[slots[k]] = values[k]; });
      from.keys += in_tile;
      if (size > tile + first) {
        load_column<width, Use::once>(from.keys + first, lane, size - tile - first, keys);
      }
      team.barrier();

      if constexpr (IsStable) clear_counters(team, room, digits);
      write_tile();
    }
    if constexpr (IsStable) settle();
    flush(team, room, digits, to);
  }

 private:
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t* counters_of(const Team& team, Room& room) {
    return room.counters[IsStable ? team.warp_index() : 0];
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void clear_counters(const Team& team, Room& room, int digits) {
    std::uint32_t* counters = counters_of(team, room);
    TILEWORK_NO_UNROLL
    for (int digit = IsStable ? team.warp().lane : team.rank; digit < digits;
         digit += IsStable ? width : threads) {
      counters[digit] = 0;
    }
  }

  /// Adds to each digit its rank among the keys that share its counter.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void rank(const Team& team, Room& room, Slot (&slots)[items],
                                               int size) {
    if (size <= 0) return;
    const auto warp = team.warp();
    std::uint32_t* counters = counters_of(team, room);
    // Atomics on one counter take turns, so a digit that many lanes have is counted by a ballot.
    const Slot common = warp.shuffle(slots[0], width / 2);
    if (count_bits(warp.ballot(slots[0] == common)) < width / 4 && size >= items * width) {
      TILEWORK_UNROLL
      for (Slot& slot : slots) {
        if constexpr (IsStable) warp.barrier();
        slot = (slot << 16) + add_relaxed(counters[slot], 1);
      }
      return;
    }
    const std::uint64_t lanes_below = (std::uint64_t{1} << warp.lane) - 1;
    TILEWORK_UNROLL
    for (int k = 0; k < items; ++k) {
      if constexpr (IsStable) warp.barrier();
      const bool exists = k * width + warp.lane < size;
      const bool is_common = exists && slots[k] == common;
      const std::uint64_t peers = warp.ballot(is_common);
      const int ahead = is_common ? count_bits(peers & lanes_below) : 0;
      std::uint32_t before = 0;
      if (exists && ahead == 0) {
        before = add_relaxed(counters[slots[k]], is_common ? count_bits(peers) : 1);
      }
      before = warp.shuffle(before, is_common ? lowest_bit(peers) : warp.lane);
      slots[k] = (slots[k] << 16) + before + ahead;
    }
  }

  /// Gives each digit its region, moves its carried keys there, and turns its counts into places.
  /// Returns the end of the last region.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static int lay_out(const Team& team, Room& room, int digits) {
    const int digit = own_digit<Shape>(team);
    const int part = unsigned(team.rank) % sharers;
    const bool has_digit = digit < digits;
    const bool has_sets = has_digit && part * sets_each < sets;
    const auto counter = [&](int k) -> auto& { return room.counters[part * sets_each + k][digit]; };
    int count = 0;
    if (has_sets) {
      TILEWORK_UNROLL
      for (int k = 0; k < sets_each; ++k) count += counter(k);
    }
    const Region old = load_pack<1>(room.regions + digit)[0];
    int used = old.end - old.tail;
    int start = used;
    TILEWORK_UNROLL
    for (int other = 0; other < sharers; ++other) {
      const int own =
          sharers == 1 ? count : team.warp().shuffle(count, team.warp().lane - part + other);
      used += own;
      start += other < part ? own : 0;
    }

    const int piece = part * carried_each;
    const auto keys = load_pack<carried_each>(room.keys + old.tail + piece);
    [[maybe_unused]] Pack<Value, carried_each> values{};
    if constexpr (has_values) values = load_pack<carried_each>(room.values + old.tail + piece);
    const int whole = used & -unit;
    const int length = has_digit ? whole + unit : 0;
    const auto ends = team_prefix<threads>(team, part == 0 ? length : 0, Plus{}, threads);
    if (!has_digit) return ends.total;

    const int head = ends.inclusive - length;
    store_pack(room.keys + head + piece, keys);
    if constexpr (has_values) store_pack(room.values + head + piece, values);
    if constexpr (IsStable) {
      Pack<std::uint16_t, carried_each> none;
      TILEWORK_UNROLL
      for (auto& origin : none.element) origin = no_origin;
      store_pack(room.origins + head + piece, none);
      store_pack(room.origins + head + whole + piece, none);
    }
    if (part == 0) {
      room.regions[digit] = {old.goal + old.tail - head, head + greater(old.begin - old.tail, 0),
                             std::uint16_t(head + whole), std::uint16_t(head + used)};
    }
    start += head;
    if (has_sets) {
      TILEWORK_UNROLL
      for (int k = 0; k < sets_each; ++k) {
        const int own = counter(k);
        counter(k) = IsStable ? start : 0;
        if constexpr (!IsStable) room.starts[digit] = start;
        start += own;
      }
    }
    return ends.total;
  }

  /// Each region ends with a place that has no origin, which may stand before any other.
  KOKKOS_FORCEINLINE_FUNCTION static bool falls(std::uint16_t origin, std::uint16_t next) {
    return (origin != no_origin) & (next < origin);
  }

  /// Swaps neighbours. No key is a warp's width from its place.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void mend(const Team& team, Room& room, int places) {
    const auto swap = [](auto* pair) {
      const auto first = pair[0];
      pair[0] = pair[1];
      pair[1] = first;
    };
    TILEWORK_NO_UNROLL
    for (int round = 0;; ++round) {
      bool has_swapped = round == 0;
      TILEWORK_NO_UNROLL
      for (int i = 2 * team.rank + round % 2; i + 1 < places; i += 2 * threads) {
        if (!falls(room.origins[i], room.origins[i + 1])) continue;
        swap(room.origins + i);
        swap(room.keys + i);
        if constexpr (has_values) swap(room.values + i);
        has_swapped = true;
      }
      if (!team.any(has_swapped)) return;
    }
  }

  /// Returns whether this thread saw origins fall. An unset key has some digit too, but does not
  /// lie in that digit's region.
  template <class Team, class DigitOf>
  KOKKOS_FORCEINLINE_FUNCTION static bool write(const Team& team, const Room& room,
                                                const DigitOf& digit_of, Pairs<Key, Value> to,
                                                int places) {
    constexpr int widest = sizeof(Key) > sizeof(Value) ? sizeof(Key) : sizeof(Value);
    constexpr int piece = widest * unit > 16 ? 16 / widest : unit;
    to = {in_global_memory(to.keys), in_global_memory(to.values)};
    bool has_fallen = false;
    TILEWORK_NO_UNROLL
    for (int i = team.rank * piece; i < places; i += threads * piece) {
      if constexpr (IsStable) {
        const auto origins = load_pack<piece>(room.origins + i);
        has_fallen |= falls(origins[piece - 1], room.origins[i + piece]);
        TILEWORK_UNROLL
        for (int k = 1; k < piece; ++k) has_fallen |= falls(origins[k - 1], origins[k]);
      }
      const auto keys = load_pack<piece>(room.keys + i);
      [[maybe_unused]] Pack<Value, piece> values{};
      if constexpr (has_values) values = load_pack<piece>(room.values + i);
      const Region region = load_pack<1>(room.regions + digit_of(keys[piece - 1]))[0];
      if (i >= region.tail) continue;
      const std::uint64_t goal = region.goal + unsigned(i);
      store_piece(to.keys, goal, keys, region.begin - i, piece);
      if constexpr (has_values) store_piece(to.values, goal, values, region.begin - i, piece);
    }
    return has_fallen;
  }

  /// Writes what the last tile has left in the units, with a thread for each place.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void flush(const Team& team, const Room& room, int digits,
                                                Pairs<Key, Value> to) {
    for (int k = team.rank; k < digits * unit; k += threads) {
      const Region region = room.regions[k / unit];
      const int i = region.tail + k % unit;
      if (i < region.begin || i >= region.end) continue;
      in_global_memory(to.keys)[region.goal + i] = room.keys[i];
      if constexpr (has_values) in_global_memory(to.values)[region.goal + i] = room.values[i];
    }
  }
};

}  // namespace tilework::detail::sorting::on_gpu
