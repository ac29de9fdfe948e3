// Sorts as many pairs as a core's cache holds.
//
// Each key becomes a bucket and a word of 32 bits: the key's next bits, and then its index. The
// pairs are gathered in the order of the words, and the few that tie in those bits are put right.
#pragma once

#include <tilework/sort/engine/cpu/spreads.hpp>
#include <tilework/sort/engine/cpu/words.hpp>
#include <tilework/sort/engine/job.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting::on_cpu {

template <class Key, class Value>
TILEWORK_HOST_INLINE Pairs<Key, Value> after(Pairs<Key, Value> pairs, std::size_t count) {
  return {pairs.keys + count, pairs.has_values ? pairs.values + count : nullptr};
}

/// Does nothing if both are the same.
template <class Key, class Value>
void copy_pairs(Pairs<Key, Value> from, Pairs<Key, Value> to, std::size_t size) {
  if (from.keys == to.keys) return;
  std::memcpy(to.keys, from.keys, size * sizeof(Key));
  if constexpr (Pairs<Key, Value>::has_values) {
    std::memcpy(to.values, from.values, size * sizeof(Value));
  }
}

template <class Key, class Value>
class LeafSorter {
  using Data = Pairs<Key, Value>;
  using Run = WordSorter::Run;
  static constexpr bool has_values = Data::has_values;
  static constexpr std::size_t most_ranked = CpuTuning::most_ranked_in_cluster<Key>;

 public:
  /// Pairs lie in `from`, which is one of the other two, and are wanted in `home`.
  struct Places {
    Data from;
    Data home;
    Data spare;
    std::size_t size;
  };

  /// Sorts up to `most_ranked` pairs, perhaps in place, by counting the keys below each.
  template <class Order>
  TILEWORK_ROW_LOOP static void rank(const Order order, Data from, Data to, std::size_t size) {
    using Signed = std::conditional_t<sizeof(Key) == 8, std::int64_t, std::int32_t>;
    using Row = cpu::Simd<Signed>;
    constexpr std::size_t lanes = sizeof(Row) / sizeof(Signed);
    Key keys[most_ranked];
    [[maybe_unused]] Value values[most_ranked];
    Signed numbers[most_ranked];
    Signed ranks[most_ranked];
    std::uint8_t ties[most_ranked] = {};
    for (std::size_t i = 0; i < size; ++i) {
      keep_iterations_apart();
      keys[i] = from.keys[i];
      if constexpr (has_values) values[i] = from.values[i];
      numbers[i] = Signed(order.bits(keys[i]) ^ top_bit<std::make_unsigned_t<Signed>>);
    }
    for (std::size_t first = 0; first < size; first += 2 * lanes) {
      const Row own[] = {cpu::load<Row>(numbers + first), cpu::load<Row>(numbers + first + lanes)};
      Row below[2] = {};
      for (std::size_t i = 0; i < size; ++i) {
        below[0] -= own[0] > numbers[i];
        below[1] -= own[1] > numbers[i];
      }
      cpu::store(ranks + first, below[0]);
      cpu::store(ranks + first + lanes, below[1]);
    }
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t place = ranks[i] + ties[ranks[i]]++;
      to.keys[place] = keys[i];
      if constexpr (has_values) to.values[place] = values[i];
    }
  }

  /// Sorts up to `largest_leaf` pairs.
  template <class Order>
  TILEWORK_NO_INLINE void sort(const Order order, const Places& places, const Survey<Key>& range) {
    const auto [from, home, spare, size] = places;
    // After a split, the next leaf lies behind this one, and neither it nor the home is in the
    // cache.
    Wanted wanted[4];
    if (from.keys != home.keys) {
      wanted[0] = {home.keys, size * sizeof(Key)};
      wanted[1] = {from.keys + size, size * sizeof(Key)};
      if constexpr (has_values) {
        wanted[2] = {home.values, size * sizeof(Value)};
        wanted[3] = {from.values + size, size * sizeof(Value)};
      }
    }
    std::size_t pending = 0;
    with_even_spread(order, range, from.keys, size, [&](const auto& spread, const auto& own) {
      pending = sort_once(order, spread, own, places, pending_, wanted);
    });
    while (pending != 0) {
      const Run run = pending_[--pending];
      const Data part = after(home, run.begin);
      const std::size_t length = run.end - run.begin;
      if (length <= most_ranked) {
        if (find_descent(order, part.keys, 1, length) != length) rank(order, part, part, length);
      } else if (const auto own = survey(order, part.keys, length); !own.is_sorted) {
        Run* const found = pending_ + pending;
        const std::size_t count =
            sort_once(order, order, own, {part, part, spare, length}, found, {});
        for (std::size_t i = 0; i < count; ++i) {
          found[i] = {run.begin + found[i].begin, run.begin + found[i].end};
        }
        pending += count;
      }
    }
  }

 private:
  /// Leaves the pairs at home, sorted but for the runs that it lists. Returns their number.
  /// `range` is in the bits of `spread`, which chooses the buckets.
  template <class Order, class Spread>
  TILEWORK_ROW_LOOP std::size_t sort_once(const Order order, const Spread spread,
                                          const Survey<typename Spread::Bits>& range,
                                          const Places& places, Run* runs,
                                          const Wanted (&wanted)[4]) {
    auto [from, home, spare, size] = places;
    const DigitsOf<Spread> digits(range, WordSorter::buckets_for(size));
    std::uint32_t* const words = sorter_.words;
    std::uint16_t* const buckets = sorter_.buckets;
    if constexpr (!has_values && sizeof(Key) <= 4) {
      // A key that can be had back from its bits is its own word.
      std::uint32_t others = 0;
      TILEWORK_INDEPENDENT_ITERATIONS
      for (std::size_t i = 0; i < size; ++i) {
        const Key key = from.keys[i];
        others |= order.is_canonical(key) ? 0 : 1;
        words[i] = order.bits(key);
        buckets[i] = digits.bucket(digits.position(spread.bits(key)));
      }
      if (others == 0) {
        sorter_.count(size, digits.count());
        if (sorter_.is_crowded(size)) {
          std::uint32_t* const fractions = sorter_.spare_words();
          TILEWORK_INDEPENDENT_ITERATIONS
          for (std::size_t i = 0; i < size; ++i) {
            fractions[i] = digits.fraction(digits.position(spread.bits(from.keys[i])));
          }
          sorter_.even_out(size, fractions, 0);
        }
        const std::size_t count = sorter_.sort(size, runs, wanted);
        for (std::size_t i = 0; i < size; ++i) home.keys[i] = order.key(words[i]);
        return count;
      }
    }
    const std::uint32_t index_mask = std::bit_ceil(size) - 1;
    TILEWORK_INDEPENDENT_ITERATIONS
    for (std::uint32_t i = 0; i < std::uint32_t(size); ++i) {
      const std::uint32_t position = digits.position(spread.bits(from.keys[i]));
      words[i] = (digits.fraction(position) & ~index_mask) | i;
      buckets[i] = digits.bucket(position);
    }
    sorter_.count(size, digits.count());
    const bool is_crowded = sorter_.is_crowded(size);
    if (is_crowded) sorter_.even_out(size, words, index_mask);
    const std::size_t count = sorter_.sort(size, runs, wanted);
    if (from.keys == home.keys) {
      copy_pairs(home, spare, size);
      from = spare;
    }
    TILEWORK_UNROLL_IN_PART
    for (std::size_t i = 0; i < size; ++i) {
      keep_iterations_apart();
      const std::uint32_t index = words[i] & index_mask;
      home.keys[i] = from.keys[index];
      if constexpr (has_values) home.values[i] = from.values[index];
    }
    if (!std::is_same_v<Spread, Order> || is_crowded || digits.may_tie(index_mask)) {
      for (std::size_t run = 0; run <= count; ++run) {
        break_ties(order, home, run == 0 ? 0 : runs[run - 1].end,
                   run < count ? runs[run].begin : size);
      }
    }
    return count;
  }

  /// An insertion sort, in which no pair can leave its short run.
  template <class Order>
  TILEWORK_HOST_INLINE static void break_ties(const Order order, Data data, std::size_t begin,
                                              std::size_t end) {
    for (std::size_t i = begin + 1; (i = find_descent(order, data.keys, i, end)) < end; ++i) {
      for (auto at = i; at > begin && order.bits(data.keys[at]) < order.bits(data.keys[at - 1]);
           --at) {
        std::swap(data.keys[at], data.keys[at - 1]);
        if constexpr (has_values) std::swap(data.values[at], data.values[at - 1]);
      }
    }
  }

  WordSorter sorter_;
  Run pending_[WordSorter::most_long_runs];
};

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
