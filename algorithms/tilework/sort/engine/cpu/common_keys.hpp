// Sets aside the keys that make up much of an array without values.
//
// Equal keys cannot be told apart there, so it is enough to count the common ones. Only the rare
// ones are sorted, and the common ones are then written between them.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/scan/engine/cpu/masks.hpp>
#include <tilework/sort/engine/count_leading.hpp>
#include <tilework/sort/engine/cpu/tuning.hpp>
#include <tilework/sort/engine/key_order.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting::on_cpu {

/// A hash table with at most one key in each slot.
template <class Key>
class CommonKeys {
  static constexpr std::uint32_t most_slots = CpuTuning::most_common_keys;
  /// Neighbours count in different sets, since an increment waits for the last of its counter.
  static constexpr std::uint32_t sets = 4;
  static constexpr std::uint32_t golden_ratio = 0x9e3779b9;
  static constexpr std::size_t chunk = scan::flag_chunk;
  /// As floating-point keys the two zeros are equal, but have different bits.
  static constexpr Key negative_zero = top_bit<Key>;

 public:
  /// What one thread has found in its share.
  struct Tally {
    std::uint32_t counts[most_slots * sets + chunk];  ///< The last are for keys that are rare.
    Range rare;
  };

  /// The common keys, which the caller sorts before `add_up`, and as much room for that.
  Key list[most_slots];
  Key spare[most_slots];
  std::size_t count;

  /// Takes the keys that a sample has twice. Returns whether they are worth setting aside.
  template <class Order>
  TILEWORK_NO_INLINE bool choose(const Order order, const Key* keys, std::size_t size) {
    if (size < CpuTuning::least_with_common_keys || size > UINT32_MAX) return false;
    const std::size_t probes = std::clamp<std::size_t>(size / 32, 64, 4 * most_slots);
    const std::size_t glance = std::clamp<std::size_t>(probes / 8, 16, 256);
    const std::size_t slots = std::min<std::size_t>(std::bit_ceil(4 * probes), most_slots);
    const int shift = shift_ = 32 - std::countr_zero(slots);
    std::uint8_t times_seen[most_slots];
    std::fill_n(times_seen, slots, 0);
    std::size_t repeats = 0;
    bool has_negative_zero = false;
    for (std::size_t i = 0; i < probes; ++i) {
      if (i == glance && repeats < 3) return false;
      const Key key = keys[std::uint32_t(i * golden_ratio) * size >> 32];
      const std::size_t slot = slot_of(key, shift);
      has_negative_zero |= Order::is_floating && key == negative_zero;
      if (times_seen[slot] != 0 && table_[slot] == key) {
        times_seen[slot] = 2;
        ++repeats;
      } else if (times_seen[slot] < 2 && order.is_canonical(key)) {
        table_[slot] = key;
        times_seen[slot] = 1;
      }
    }
    if (has_negative_zero) times_seen[slot_of(0, shift)] = 0;
    count = 0;
    for (std::size_t slot = 0; slot < slots; ++slot) {
      // An empty slot gets a key that belongs in another.
      if (times_seen[slot] < 2) table_[slot] = slot == 0 ? 1 : 0;
      list[count] = table_[slot];
      count += times_seen[slot] / 2;
    }
    return 3 * repeats > probes;
  }

  /// Counts the common keys of `own`, and copies the others to the start of the same range of `to`.
  TILEWORK_ROW_LOOP void separate(const Key* keys, Range own, Key* to, Tally& tally) const {
    const int shift = shift_;
    std::fill_n(tally.counts, sets << (32 - shift), 0);
    Key* next = to + own.begin;
    // Each step has a loop of its own, so that the arithmetic is in vectors and no load waits for
    // it.
    for (std::size_t first = own.begin; first < own.end; first += chunk) {
      const Array<const Key> part{keys + first, std::min(chunk, own.end - first)};
      std::uint32_t places[chunk];
      Key listed[chunk];
      unsigned char is_rare[chunk] = {};
      cpu::prefetch(part.data + 8 * chunk, chunk * sizeof(Key));
      for (std::size_t i = 0; i < part.size; ++i) places[i] = slot_of(part.data[i], shift);
      TILEWORK_UNROLL_IN_PART
      for (std::size_t i = 0; i < part.size; ++i) {
        keep_iterations_apart();
        listed[i] = table_[places[i]];
      }
      for (std::uint32_t i = 0; i < std::uint32_t(part.size); ++i) {
        const std::uint32_t differs = listed[i] != part.data[i] ? ~0U : 0;
        is_rare[i] = differs;
        places[i] =
            ((places[i] * sets + i % sets) & ~differs) | ((most_slots * sets + i) & differs);
      }
      TILEWORK_UNROLL_IN_PART
      for (std::size_t i = 0; i < part.size; ++i) ++tally.counts[places[i]];
      if (const auto mask = cpu::top_bits(is_rare); mask != 0) {
        next += scan::pick(mask, part, 0, part.size, next);
      }
    }
    tally.rare = {own.begin, std::size_t(next - to)};
  }

  /// Whether zeros were counted although these floating-point keys have the other zero.
  bool has_parted_zeros(const Key* keys, Range rare) const {
    return table_[0] == 0 && std::count(keys + rare.begin, keys + rare.end, negative_zero) != 0;
  }

  /// Adds up the tallies' `counts_of(member)`.
  template <class CountsOf>
  void add_up(int members, const CountsOf& counts_of) {
    std::uint32_t sum = common_before_[0] = 0;
    for (std::size_t k = 0; k < count; ++k) {
      for (int member = 0; member < members; ++member) {
        const std::uint32_t* const counts = counts_of(member) + slot_of(list[k], shift_) * sets;
        sum = std::accumulate(counts, counts + sets, sum);
      }
      common_before_[k + 1] = sum;
    }
  }

  /// Finds the places of some of the list among the sorted rare keys.
  template <class Order>
  void find_places(const Order order, Range listed, const Key* rare, std::uint32_t rare_count) {
    for (std::size_t k = listed.begin; k < listed.end; ++k) {
      const auto bits = order.bits(list[k]);
      rare_before_[k] =
          count_leading(rare_count, [&](std::uint32_t i) { return order.bits(rare[i]) < bits; });
    }
  }

  /// Writes the places `own` of the result.
  TILEWORK_NO_INLINE void merge(const Key* rare, Key* to, Range own) const {
    std::size_t at = own.begin;
    for (std::size_t k = 0; at < own.end; ++k) {
      const auto place_after = [&](std::size_t listed) {
        return k == count
                   ? own.end
                   : std::clamp<std::size_t>(rare_before_[k] + common_before_[listed], at, own.end);
      };
      const std::size_t begin = place_after(k);
      const std::size_t end = place_after(k + 1);
      if (at < begin) std::copy_n(rare + (at - common_before_[k]), begin - at, to + at);
      if (begin < end) std::fill(to + begin, to + end, Key{list[k]});
      at = end;
    }
  }

 private:
  TILEWORK_HOST_INLINE static std::uint32_t slot_of(Key key, int shift) {
    const auto upper = std::uint32_t(std::uint64_t{key} >> 32);
    return (std::uint32_t(key) + upper * 0x85ebca6bU) * golden_ratio >> shift;
  }

  int shift_;
  Key table_[most_slots];
  /// For each key of the list, how many of either kind come before it in the result.
  std::uint32_t rare_before_[most_slots];
  std::uint32_t common_before_[most_slots + 1];
};

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
