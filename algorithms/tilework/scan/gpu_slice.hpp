// A warp's slice of a GPU tile, on its way from global memory through shared memory and back.
//
// Global memory is read and written in rows of one element or word for each lane. In between, each
// lane folds `Items` consecutive elements. Keys pass through the same memory before the values,
// and leave one bit each.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/hardware/async_copy.hpp>
#include <tilework/scan/job.hpp>

#include <cstddef>
#include <cstdint>
#include <numeric>

namespace tilework::detail::scan {

/// How many of a lane's `Items` elements one access to shared memory moves.
template <class T, int Items = 16>
inline constexpr int pack_items = 16 % sizeof(T) == 0 ? std::gcd(16 / int{sizeof(T)}, Items) : 1;

template <class Job, class Warp, int Items>
struct GpuSlice {
  using Value = typename Job::Value;
  using State = typename Job::State;
  using Rule = typename Job::Rule;
  using Flags = std::conditional_t<(Items > 32), std::uint64_t, std::uint32_t>;
  static_assert(!Job::has_flags || Items <= 64);
  static constexpr int width = Warp::width;

  const Job& job;
  Warp warp;
  void* buffer;  ///< In shared memory.
  std::size_t first;
  int valid;        ///< At least 1.
  Flags flags = 0;  ///< Of this lane's elements.

  KOKKOS_FORCEINLINE_FUNCTION void load() {
    if constexpr (Job::has_keys) load_heads();
    // The keys of a compaction are its values.
    if constexpr (!Job::has_keys || Rule::changes_values) stage<Value>(job.source);
    if constexpr (Job::has_flags && !Job::has_keys) {
      for_items<Value, false>([&](const Value& value, int item) {
        if (job.flags.predicate(value)) flags |= Flags{1} << item;
      });
    }
  }

  /// The state of this lane's elements, if it has any.
  KOKKOS_FORCEINLINE_FUNCTION State reduce() const {
    if constexpr (Rule::changes_values) {
      State state = blank<State>();
      for_items<Value, false>([&](const Value& value, int item) {
        const State lifted = job.rule.lift(value, flag(item));
        state = item == 0 ? lifted : job.rule(state, lifted);
      });
      return state;
    } else {
      return count_bits(flags);
    }
  }

  /// Turns this lane's elements into results, and returns the state after them.
  KOKKOS_FORCEINLINE_FUNCTION State scan(const Maybe<State>& before) const {
    Cursor<Rule> cursor{before};
    for_items<Value, true>([&](Value& value, int item) {
      value = cursor.step(job.rule, value, flag(item), item == 0);
    });
    warp.barrier();
    return cursor.now;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_dense() const {
    const auto* values = static_cast<const Value*>(buffer);
    Value* array = job.sink.target.packed();
    if (array != nullptr && is_aligned(array, 16)) {
      return for_words(values, array + first, [](const char* from, char* to) {
        store_pack<Use::once>(reinterpret_cast<int*>(to),
                              load_pack<4>(reinterpret_cast<const int*>(from)));
      });
    }
    // Rows are shifted to start at a cache line.
    const int shift = reinterpret_cast<std::uintptr_t>(array) / sizeof(Value) % width;
    if (warp.lane >= shift && warp.lane - shift < valid) {
      job.sink.target(first + (warp.lane - shift)) = values[warp.lane - shift];
    }
    for (int i = width + warp.lane - shift; i < valid; i += width)
      job.sink.target(first + i) = values[i];
  }

  /// `count` is the number of flags before this lane's elements.
  KOKKOS_FORCEINLINE_FUNCTION void store_flagged(std::size_t count) const {
    const auto* values = static_cast<const Value*>(buffer);
    // Few results are written sooner by their owners than by a pass over all rows.
    if (!decltype(job.sink)::keeps_rejected && warp.ballot(4 * count_bits(flags) > Items) == 0) {
      for (Flags left = flags; left != 0; left &= left - 1) {
        const int i = warp.lane * Items + lowest_bit(left);
        job.sink(first + i, values[i], true, count++, job.sink.extra(first + i));
      }
      return;
    }
    count = warp.shuffle(count, 0);
    for (int row = 0; row < Items && row * width < valid; row += batch) {
      auto extras = blank<Pack<decltype(job.sink.extra(0)), batch>>();
      TILEWORK_UNROLL
      for (int k = 0; k < batch; ++k) extras[k] = job.sink.extra(first + in_row(row + k));
      TILEWORK_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int i = (row + k) * width + warp.lane;
        const Value value = values[in_row(row + k)];
        bool is_flagged = i < valid;
        if constexpr (Job::has_keys) {
          is_flagged &= warp.shuffle(flags, unsigned(i) / Items) >> unsigned(i) % Items & 1;
        } else {
          is_flagged &= static_cast<bool>(job.flags.predicate(value));
        }
        const std::uint64_t votes = warp.ballot(is_flagged);
        const int below = count_bits(votes & ((std::uint64_t{1} << warp.lane) - 1));
        if (i < valid) job.sink(first + i, value, is_flagged, count + below, extras[k]);
        count += count_bits(votes);
      }
    }
  }

 private:
  /// How many rows are in flight at once: a divisor of `Items`.
  static constexpr int batch = [] {
    int rows = !Job::is_dense && Rule::changes_values ? 4 : 20;
    while (Items % rows != 0) --rows;
    return rows;
  }();

  KOKKOS_FORCEINLINE_FUNCTION bool flag(int item) const {
    return Job::has_flags && (flags >> item % (8 * sizeof(Flags)) & 1) != 0;
  }

  /// Past the end a lane repeats the last element, so that no branch stands between its loads.
  KOKKOS_FORCEINLINE_FUNCTION int in_row(int row) const {
    const int i = row * width + warp.lane;
    return i < valid ? i : valid - 1;
  }

  template <class T, class Sequence>
  KOKKOS_FORCEINLINE_FUNCTION void stage(const Sequence& sequence) const {
    T* staged = static_cast<T*>(buffer);
    const T* array = array_of<T>(sequence);
    if (array != nullptr && is_aligned(array, 16)) {
      for_words(array + first, staged, [](const char* from, char* to) {
        // Measured: with two inputs, the cache otherwise drops what was fetched ahead.
        if constexpr (Job::has_keys && Job::is_dense) {
          start_last_copy_to_shared(to, from);
        } else {
          start_copy_to_shared(to, from);
        }
      });
    } else if constexpr (InMemory<Sequence> && std::is_same_v<item_of<Sequence>, T> &&
                         std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)) {
      for (int i = warp.lane; i < valid; i += width)
        start_number_to_shared(staged + i, &sequence(first + i));
    } else {
      for (int row = 0; row < Items && row * width < valid; row += batch) {
        auto loaded = blank<Pack<T, batch>>();
        TILEWORK_UNROLL
        for (int k = 0; k < batch; ++k)
          loaded[k] = static_cast<T>(sequence(first + in_row(row + k)));
        TILEWORK_UNROLL
        for (int k = 0; k < batch; ++k) staged[(row + k) * width + warp.lane] = loaded[k];
      }
    }
    finish_copies_to_shared();
    warp.barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_heads() {
    using Key = typename Job::Key;
    Key previous = job.flags.inner(first == 0 ? 0 : first - 1);
    stage<Key>(job.flags.inner);
    if (warp.lane > 0) previous = static_cast<const Key*>(buffer)[warp.lane * Items - 1];
    flags = first == 0 && warp.lane == 0 ? 1 : 0;
    for_items<Key, false>([&](const Key& key, int item) {
      if (!job.flags.equal(previous, key)) flags |= Flags{1} << item;
      previous = key;
    });
    warp.barrier();
  }

  /// Copies the slice as 16-byte words through `copy`, and the bytes that are left over itself.
  template <class T, class Copy>
  KOKKOS_FORCEINLINE_FUNCTION void for_words(const T* source, T* target, const Copy& copy) const {
    const auto* from = reinterpret_cast<const char*>(source);
    auto* to = reinterpret_cast<char*>(target);
    const int bytes = valid * int{sizeof(T)};
    constexpr int rows = (Items * sizeof(T) + 15) / 16;
    if (bytes == rows * width * 16) {
      TILEWORK_UNROLL
      for (int row = 0; row < rows; ++row) {
        copy(from + warp.lane * 16 + row * width * 16, to + warp.lane * 16 + row * width * 16);
      }
      return;
    }
    for (int at = warp.lane * 16; at + 16 <= bytes; at += width * 16) copy(from + at, to + at);
    const int left_over = (bytes & ~15) + warp.lane;
    if (left_over < bytes) to[left_over] = from[left_over];
  }

  /// Calls `visit(element, item)` for each of this lane's elements in the buffer.
  template <class T, bool Writes, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_items(const Visit& visit) const {
    constexpr int pack = pack_items<T, Items>;
    T* own = static_cast<T*>(buffer) + warp.lane * Items;
    const auto visit_pack = [&](int at, int count) {
      auto items = load_pack<pack>(own + at);
      TILEWORK_UNROLL
      for (int k = 0; k < pack; ++k) {
        if (at + k < count) visit(items[k], at + k);
      }
      if (Writes) store_pack(own + at, items);
    };
    if (valid == width * Items) {
      TILEWORK_UNROLL
      for (int at = 0; at < Items; at += pack) visit_pack(at, Items);
    } else {
      const int count = valid - warp.lane * Items < Items ? valid - warp.lane * Items : Items;
      for (int at = 0; at < count; at += pack) visit_pack(at, count);
    }
  }
};

}  // namespace tilework::detail::scan
