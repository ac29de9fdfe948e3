// Sorts items in shared memory by comparing them, and is fastest if each is near its place.
//
// Threads sort short runs in registers, and then merge the halves of neighbouring runs until
// nothing moves. If that takes long, a merge sort does the rest.
#pragma once

#include <tilework/hardware/pack.hpp>
#include <tilework/hardware/sorting_network.hpp>
#include <tilework/sort/engine/count_leading.hpp>
#include <tilework/sort/engine/gpu/bounds.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace tilework::detail::sorting::on_gpu {

/// What decides between two items besides their bits.
enum class Tag { none, origin, segment_and_origin };

template <class Bits, Tag Kind>
struct Item {
  Bits bits;
  std::uint32_t tag;  ///< The start of its segment in the upper half, and its origin in the lower.

  KOKKOS_FORCEINLINE_FUNCTION static Item last() { return {all_bits<Bits>, ~0U}; }

  KOKKOS_FORCEINLINE_FUNCTION bool operator<(const Item& other) const {
    if constexpr (Kind == Tag::none) return bits < other.bits;
    bool is_before = (bits < other.bits) | ((bits == other.bits) & (tag < other.tag));
    if constexpr (sizeof(Bits) == 4) {
      is_before = (std::uint64_t{bits} << 32 | tag) < (std::uint64_t{other.bits} << 32 | other.tag);
    }
    if constexpr (Kind == Tag::origin) return is_before;
    return (tag ^ other.tag) >> 16 == 0 ? is_before : tag < other.tag;
  }
};

/// AMD's compiler would keep both items in memory to choose between them whole.
template <class Item>
KOKKOS_FORCEINLINE_FUNCTION Item either(bool takes_first, Item first, Item second) {
  return {takes_first ? first.bits : second.bits, takes_first ? first.tag : second.tag};
}

template <class Item>
KOKKOS_FORCEINLINE_FUNCTION void put_in_order(Item& first, Item& second) {
  const bool swaps = second < first;
  const Item least = either(swaps, second, first);
  second = either(swaps, first, second);
  first = least;
}

template <int Low, int High, class Item>
KOKKOS_FORCEINLINE_FUNCTION void put_in_order(Item* items) {
  put_in_order(items[Low], items[High]);
}

template <int Count, int Sorted, class Item, std::size_t... Step>
KOKKOS_FORCEINLINE_FUNCTION void sort_in_registers(Item* items, std::index_sequence<Step...>) {
  (put_in_order<comparisons<Count, Sorted>.low[Step], comparisons<Count, Sorted>.high[Step]>(items),
   ...);
}

/// Sorts `Count` items, among which runs of `Sorted` are in order.
template <int Count, int Sorted = 1, class Item>
KOKKOS_FORCEINLINE_FUNCTION void sort_in_registers(Item* items) {
  sort_in_registers<Count, Sorted>(items,
                                   std::make_index_sequence<comparisons<Count, Sorted>.count>{});
}

/// An array whose runs have their packs of 16 bytes in varying order, so that threads which each
/// read one run use different banks.
template <class T, int Count, int Run>
struct Swizzled {
  static constexpr int pack = 16 / sizeof(T);

  alignas(16) T stored[Count];

  KOKKOS_FORCEINLINE_FUNCTION static int place(int i) { return i ^ (i >> 3 & (Run - pack)); }

  /// `first` is a multiple of `Length`, which is at most a pack.
  template <int Length>
  KOKKOS_FORCEINLINE_FUNCTION Pack<T, Length> read(int first) const {
    return load_pack<Length>(stored + place(first));
  }

  /// Calls `take(k, element)` for half a run.
  template <class Take>
  KOKKOS_FORCEINLINE_FUNCTION void read_half(int first, const Take& take) const {
    TILEWORK_UNROLL
    for (int k = 0; k < Run / 2; k += pack) {
      const auto elements = read<pack>(first + k);
      TILEWORK_UNROLL
      for (int j = 0; j < pack; ++j) take(k + j, elements[j]);
    }
  }

  template <class Give>
  KOKKOS_FORCEINLINE_FUNCTION void write_half(int first, const Give& give) {
    TILEWORK_UNROLL
    for (int k = 0; k < Run / 2; k += pack) {
      Pack<T, pack> elements;
      TILEWORK_UNROLL
      for (int j = 0; j < pack; ++j) elements[j] = give(k + j);
      store_pack(stored + place(first + k), elements);
    }
  }
};

template <class Bits, Tag Kind, int Threads, int Each>
struct NearlySorted {
  using Entry = Item<Bits, Kind>;
  static constexpr bool has_tags = Kind != Tag::none;
  static constexpr int run = sizeof(Bits) == 4 && !has_tags ? 16 : 8;
  static constexpr int half = run / 2;
  /// Enough for a bin of two runs.
  static constexpr int most_rounds = 6;

  Swizzled<Bits, Threads * Each, run> bits;
  Swizzled<std::uint32_t, has_tags ? Threads * Each : 4, run> tags;

  KOKKOS_FORCEINLINE_FUNCTION Entry get(int i) const {
    return {bits.stored[bits.place(i)], has_tags ? tags.stored[tags.place(i)] : 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(int i, const Entry& item) {
    bits.stored[bits.place(i)] = item.bits;
    if constexpr (has_tags) tags.stored[tags.place(i)] = item.tag;
  }

  /// All threads call this once they have set their items. It has a barrier at both ends, and calls
  /// `meanwhile()` after the first.
  template <class Team, class Meanwhile>
  KOKKOS_FORCEINLINE_FUNCTION void sort(const Team& team, int size, const Meanwhile& meanwhile) {
    if (team.rank < (-size & (run - 1))) set(size + team.rank, Entry::last());
    team.barrier();
    meanwhile();
    Entry items[run]{};
    TILEWORK_NO_UNROLL
    for (int first = team.rank * run; first < size; first += Threads * run) {
      read_run(first, items);
      sort_in_registers<run>(items);
      write_run(first, items);
    }
    team.barrier();

    TILEWORK_NO_UNROLL
    for (int round = 1; round <= most_rounds; ++round) {
      bool has_moved = false;
      TILEWORK_NO_UNROLL
      for (int first = team.rank * run + round % 2 * half; first + half < size;
           first += Threads * run) {
        read_run(first, items);
        if (!(items[half] < items[half - 1])) continue;
        sort_in_registers<run, half>(items);
        write_run(first, items);
        has_moved = true;
      }
      if (!team.any(has_moved)) return;
    }
    merge_sort(team, size);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void read_run(int first, Entry* items) const {
    TILEWORK_UNROLL
    for (int at = 0; at < run; at += half) {
      bits.read_half(first + at, [&](int k, Bits own) { items[at + k].bits = own; });
      if constexpr (has_tags) {
        tags.read_half(first + at, [&](int k, std::uint32_t own) { items[at + k].tag = own; });
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_run(int first, const Entry* items) {
    TILEWORK_UNROLL
    for (int at = 0; at < run; at += half) {
      bits.write_half(first + at, [&](int k) { return items[at + k].bits; });
      if constexpr (has_tags) tags.write_half(first + at, [&](int k) { return items[at + k].tag; });
    }
  }

  /// Each thread sorts its share, and each pass merges twice as many, in place through registers.
  /// A thread rests while its items stay, so the cost is that of sorting the crowded bins.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void merge_sort(const Team& team, int size) {
    const int first = team.rank * Each;
    const int last = lesser(first + Each, size) - 1;
    Entry items[Each];
    bool moves = false;
    const auto write_own = [&]() TILEWORK_INLINE_ON_DEVICE {
      if (moves) {
        TILEWORK_UNROLL
        for (int k = 0; k < Each; ++k) {
          if (first + k <= last) set(first + k, items[k]);
        }
      }
      team.barrier();
    };
    TILEWORK_UNROLL
    for (int k = 0; k < Each; ++k) {
      items[k] = first + k <= last ? get(first + k) : Entry::last();
      if (k > 0) moves |= items[k] < items[k - 1];
    }
    TILEWORK_NO_UNROLL
    for (int pass = 0; moves && pass < Each; pass += 2) {
      TILEWORK_UNROLL
      for (int k = 1; k < Each; k += 2) put_in_order(items[k - 1], items[k]);
      TILEWORK_UNROLL
      for (int k = 2; k < Each; k += 2) put_in_order(items[k - 1], items[k]);
    }
    write_own();

    TILEWORK_NO_UNROLL
    for (int owners = 1; owners * Each < size; owners *= 2) {
      const int begin = (team.rank & -2 * owners) * Each;
      const int middle = lesser(begin + owners * Each, size);
      const int end = lesser(middle + owners * Each, size);
      moves = first < size && middle < end &&
              get(greater(first, middle)) < get(lesser(last, middle - 1));
      if (moves) merge_share(begin, middle, end, first, items);
      team.barrier();
      write_own();
    }
  }

  /// The items from `first` on, when those before `middle` are merged with those after it.
  KOKKOS_FORCEINLINE_FUNCTION void merge_share(int begin, int middle, int end, int first,
                                               Entry (&items)[Each]) const {
    const int sum = first + middle;
    const int least = greater(begin, sum - end);
    int left = least + count_leading(lesser(first, middle) - least, [&](int i) {
                 return !(get(sum - 1 - least - i) < get(least + i));
               });
    int right = sum - left;
    Entry from_left = left < middle ? get(left) : Entry::last();
    Entry from_right = right < end ? get(right) : Entry::last();
    TILEWORK_UNROLL
    for (Entry& item : items) {
      const bool takes_right = from_right < from_left;
      item = either(takes_right, from_right, from_left);
      right += takes_right ? 1 : 0;
      left += takes_right ? 0 : 1;
      const int at = takes_right ? right : left;
      const Entry next = at < (takes_right ? end : middle) ? get(at) : Entry::last();
      from_right = either(takes_right, next, from_right);
      from_left = either(takes_right, from_left, next);
    }
  }
};

}  // namespace tilework::detail::sorting::on_gpu
