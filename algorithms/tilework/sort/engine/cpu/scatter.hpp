// One thread's part of a split: counting its keys by bucket, and sending its pairs there.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/sort/engine/cpu/digits.hpp>
#include <tilework/sort/engine/cpu/tuning.hpp>
#include <tilework/sort/engine/job.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting::on_cpu {

/// Finds the buckets of many keys. It hides how, so that the loops that move pairs are compiled
/// once.
template <class Key>
class Classifier {
 public:
  /// `spread` is an order of the keys, whose bits `digits` divides. Both must outlive this.
  template <class Spread>
  Classifier(const Spread& spread, const DigitsOf<Spread>& digits)
      : spread_(&spread), digits_(&digits), count_(digits.count()), find_(find_by<Spread>) {}

  std::size_t count() const { return count_; }

  TILEWORK_HOST_INLINE void find(const Key* keys, std::size_t size, std::uint32_t* buckets) const {
    find_(*this, keys, size, buckets);
  }

 private:
  template <class Spread>
  TILEWORK_ROW_LOOP static void find_by(const Classifier& self, const Key* keys, std::size_t size,
                                        std::uint32_t* buckets) {
    const auto spread = *static_cast<const Spread*>(self.spread_);
    const auto digits = *static_cast<const DigitsOf<Spread>*>(self.digits_);
    TILEWORK_INDEPENDENT_ITERATIONS
    for (std::size_t i = 0; i < size; ++i) {
      buckets[i] = digits.bucket(digits.position(digits.clamped(spread.bits(keys[i]))));
    }
  }

  const void* spread_;
  const void* digits_;
  std::size_t count_;
  void (*find_)(const Classifier&, const Key*, std::size_t, std::uint32_t*);
};

template <class Key, class Value>
class Scatterer {
  using Data = Pairs<Key, Value>;
  static constexpr bool has_values = Data::has_values;
  static constexpr std::size_t most_buckets = CpuTuning::most_buckets;
  /// Buckets are found for this many keys at a time, which vectors can do.
  static constexpr std::size_t block = 256;
  /// The pairs that wait for each bucket. Each full batch costs a mispredicted branch.
  static constexpr std::size_t batch = has_values ? 32 : 256 / sizeof(Key);

 public:
  /// `counts` has room for the most buckets.
  TILEWORK_ROW_LOOP static void count(const Classifier<Key>& classifier, const Key* keys, Range own,
                                      std::size_t* counts) {
    // An increment waits for the last of its counter, so neighbours count in different sets.
    constexpr std::size_t most_sets = 4;
    const std::size_t count = classifier.count();
    const std::size_t sets =
        std::clamp<std::size_t>(std::min(most_buckets, own.size() / 16) / count, 1, most_sets);
    std::fill_n(counts, sets * count, 0);
    std::size_t* set_of[most_sets];
    for (std::size_t k = 0; k < most_sets; ++k) set_of[k] = counts + k % sets * count;
    for_each_block(classifier, keys, own, [&](Range range, const std::uint32_t* buckets) {
      std::size_t i = 0;
      for (; i + most_sets <= range.size(); i += most_sets) {
        TILEWORK_UNROLL_TAPS
        for (std::size_t k = 0; k < most_sets; ++k) ++set_of[k][buckets[i + k]];
      }
      for (; i < range.size(); ++i) ++counts[buckets[i]];
    });
    for (std::size_t set = 1; set < sets; ++set) {
      for (std::size_t b = 0; b < count; ++b) counts[b] += counts[set * count + b];
    }
  }

  /// `places` says where this thread's first pair of each bucket goes.
  TILEWORK_ROW_LOOP static void scatter(const Classifier<Key>& classifier, const Data from,
                                        Range own, const Data to, std::size_t* places) {
    for_each_key(classifier, from.keys, own, places,
                 [&](std::size_t i, std::size_t, std::size_t place) {
                   put(to.keys + place, from.keys[i]);
                   if constexpr (has_values) put(to.values + place, from.values[i]);
                 });
  }

  /// The same past the cache, through a small buffer for each bucket.
  void stream(const Classifier<Key>& classifier, const Data from, Range own, const Data to,
              std::size_t* places) {
    for (std::size_t bucket = 0; bucket < classifier.count(); ++bucket) {
      slots_[bucket] = bucket * batch + places[bucket] % batch;
    }
    cpu::wants_stores_prefetched() ? fill_batches<true>(classifier, from, own, to, places)
                                   : fill_batches<false>(classifier, from, own, to, places);
    for (std::size_t bucket = 0; bucket < classifier.count(); ++bucket) {
      send(bucket, to, places[bucket], slots_[bucket] % batch);
    }
    cpu::finish_streaming();
  }

 private:
  /// Calls `visit(range, buckets)` for each block of keys.
  template <class Visit>
  TILEWORK_HOST_INLINE static void for_each_block(const Classifier<Key>& classifier,
                                                  const Key* keys, Range own, const Visit& visit) {
    std::uint32_t buckets[block];
    for (std::size_t first = own.begin; first < own.end; first += block) {
      const Range range{first, std::min(first + block, own.end)};
      cpu::prefetch(keys + first + 2 * block, block * sizeof(Key));
      classifier.find(keys + first, range.size(), buckets);
      visit(range, buckets);
    }
  }

  /// Calls `visit(i, bucket, places[bucket]++)` for each key.
  template <class Place, class Visit>
  TILEWORK_HOST_INLINE static void for_each_key(const Classifier<Key>& classifier, const Key* keys,
                                                Range own, Place* places, const Visit& visit) {
    for_each_block(classifier, keys, own, [&](Range range, const std::uint32_t* buckets) {
      const std::size_t size = range.size();
      TILEWORK_UNROLL_IN_PART
      for (std::size_t i = 0; i < size; ++i)
        visit(range.begin + i, buckets[i], places[buckets[i]]++);
    });
  }

  /// No core foresees so many streams of stores, so each asks for its next cache line.
  template <class T>
  TILEWORK_HOST_INLINE static void put(T* place, T element) {
    *place = element;
    cpu::prefetch<cpu::Level::first>(place + cpu::line_bytes / sizeof(T));
  }

  template <class T>
  TILEWORK_HOST_INLINE static void stream_batch(T* to, const T* from) {
    using Register = cpu::Simd<int>;
    constexpr std::size_t bytes = batch * sizeof(T);
    if (bytes < cpu::line_bytes || cpu::bytes_to_line(to) != 0) {
      std::memcpy(to, from, bytes);
      return;
    }
    for (std::size_t at = 0; at < batch; at += sizeof(Register) / sizeof(T)) {
      cpu::stream(to + at, cpu::load<Register>(from + at));
    }
  }

  /// `places` says where the first pair that waits for each bucket goes.
  template <bool Prefetches>
  TILEWORK_ROW_LOOP void fill_batches(const Classifier<Key>& classifier, const Data from, Range own,
                                      const Data to, std::size_t* places) {
    for_each_key(classifier, from.keys, own, slots_,
                 [&](std::size_t i, std::size_t bucket, std::uint32_t slot) {
                   if constexpr (Prefetches) {
                     cpu::prefetch<cpu::Level::first>(keys_ + slot);
                     if constexpr (has_values) cpu::prefetch<cpu::Level::first>(values_ + slot);
                   }
                   keys_[slot] = from.keys[i];
                   if constexpr (has_values) values_[slot] = from.values[i];
                   if ((slot + 1) % batch == 0) [[unlikely]] {
                     send_batch(bucket, to, places[bucket]);
                   }
                 });
  }

  TILEWORK_HOST_INLINE void send_batch(std::size_t bucket, Data to, std::size_t& next) {
    const std::size_t first = slots_[bucket] = bucket * batch;
    const std::size_t place = std::exchange(next, next / batch * batch + batch);
    if (place % batch != 0) return send(bucket, to, place, batch);
    stream_batch(to.keys + place, keys_ + first);
    if constexpr (has_values) stream_batch(to.values + place, values_ + first);
  }

  /// Part of a batch, up to its slot `end`. Other buckets or threads write its cache lines too.
  TILEWORK_NO_INLINE void send(std::size_t bucket, Data to, std::size_t place, std::size_t end) {
    const std::size_t first = bucket * batch + place % batch;
    const std::size_t size = end - place % batch;
    std::memcpy(to.keys + place, keys_ + first, size * sizeof(Key));
    if constexpr (has_values) std::memcpy(to.values + place, values_ + first, size * sizeof(Value));
  }

  alignas(cpu::line_bytes) Key keys_[most_buckets * batch];
  alignas(cpu::line_bytes) Value values_[has_values ? most_buckets * batch : 1];
  std::uint32_t slots_[most_buckets];  ///< Where each bucket's next pair waits.
};

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
