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

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting::on_cpu {

/// `spread` is an order of the keys, whose bits `digits` divides.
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
  template <class Spread>
  TILEWORK_ROW_LOOP static void count(const Spread spread, const DigitsOf<Spread>& digits,
                                      const Key* keys, Range own, std::size_t* counts) {
    std::fill_n(counts, digits.count(), 0);
    for_each_key(spread, digits, keys, own, counts, [](std::size_t, std::size_t, std::size_t) {});
  }

  /// `places` says where this thread's first pair of each bucket goes.
  template <class Spread>
  TILEWORK_ROW_LOOP static void scatter(const Spread spread, const DigitsOf<Spread>& digits,
                                        const Data from, Range own, const Data to,
                                        std::size_t* places) {
    for_each_key(spread, digits, from.keys, own, places,
                 [&](std::size_t i, std::size_t, std::size_t place) {
                   put(to.keys + place, from.keys[i]);
                   if constexpr (has_values) put(to.values + place, from.values[i]);
                 });
  }

  /// The same past the cache, through a small buffer for each bucket.
  template <class Spread>
  TILEWORK_ROW_LOOP void stream(const Spread spread, const DigitsOf<Spread>& digits,
                                const Data from, Range own, const Data to, std::size_t* places) {
    std::copy_n(places, digits.count(), firsts_);
    const bool prefetches = cpu::wants_stores_prefetched();
    for_each_key(spread, digits, from.keys, own, places,
                 [&](std::size_t i, std::size_t bucket, std::size_t place) {
                   if (prefetches) {
                     cpu::prefetch<cpu::Level::first>(&keys_[bucket][place % batch]);
                     if constexpr (has_values)
                       cpu::prefetch<cpu::Level::first>(&values_[bucket][place % batch]);
                   }
                   keys_[bucket][place % batch] = from.keys[i];
                   if constexpr (has_values) values_[bucket][place % batch] = from.values[i];
                   if ((place + 1) % batch == 0) [[unlikely]] {
                     send_batch(bucket, to, place + 1);
                   }
                 });
    for (std::size_t bucket = 0; bucket < digits.count(); ++bucket) {
      send(bucket, to, {std::max(firsts_[bucket], places[bucket] / batch * batch), places[bucket]});
    }
    cpu::finish_streaming();
  }

 private:
  /// Calls `visit(i, bucket, places[bucket]++)` for each key.
  template <class Spread, class Visit>
  TILEWORK_HOST_INLINE static void for_each_key(const Spread spread, const DigitsOf<Spread> digits,
                                                const Key* keys, Range own, std::size_t* places,
                                                const Visit& visit) {
    std::uint32_t buckets[block];
    for (std::size_t first = own.begin; first < own.end; first += block) {
      const std::size_t size = std::min(block, own.end - first);
      cpu::prefetch(keys + first + 2 * block, block * sizeof(Key));
      for (std::size_t i = 0; i < size; ++i) {
        buckets[i] = digits.bucket(digits.position(digits.clamped(spread.bits(keys[first + i]))));
      }

      TILEWORK_UNROLL_IN_PART
      for (std::size_t i = 0; i < size; ++i) visit(first + i, buckets[i], places[buckets[i]]++);
    }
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

  TILEWORK_HOST_INLINE void send_batch(std::size_t bucket, Data to, std::size_t end) {
    if (end < firsts_[bucket] + batch) return send(bucket, to, {firsts_[bucket], end});
    stream_batch(to.keys + end - batch, keys_[bucket]);
    if constexpr (has_values) stream_batch(to.values + end - batch, values_[bucket]);
  }

  /// Part of a batch, whose cache lines other buckets or threads write too.
  TILEWORK_NO_INLINE void send(std::size_t bucket, Data to, Range places) {
    const std::size_t slot = places.begin % batch;
    std::memcpy(to.keys + places.begin, keys_[bucket] + slot, places.size() * sizeof(Key));
    if constexpr (has_values) {
      std::memcpy(to.values + places.begin, values_[bucket] + slot, places.size() * sizeof(Value));
    }
  }

  alignas(cpu::line_bytes) Key keys_[most_buckets][batch];
  alignas(cpu::line_bytes) Value values_[has_values ? most_buckets : 1][batch];
  std::size_t firsts_[most_buckets];
};

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
