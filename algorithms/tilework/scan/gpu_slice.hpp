// A warp's slice of a GPU tile, on its way from global memory through shared memory and back.
//
// Global memory is read and written in rows of one element or word for each lane. In between, each
// lane folds `Items` consecutive elements.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/hardware/async_copy.hpp>
#include <tilework/scan/job.hpp>

#include <cstddef>
#include <cstdint>

namespace tilework::detail::scan {

/// How many elements of `T` one access to shared memory moves.
template <class T>
inline constexpr int pack_items = 16 % sizeof(T) == 0 ? 16 / sizeof(T) : 1;

template <class Job, class Warp, int Items>
struct GpuSlice {
  using Value = typename Job::Value;
  using State = typename Job::State;
  using Rule = typename Job::Rule;
  static constexpr int width = Warp::width;
  static constexpr int pack = pack_items<Value>;
  static constexpr int word_rows = (Items * sizeof(Value) + 15) / 16;

  const Job& job;
  Warp warp;
  Value* values;  ///< In shared memory.
  std::size_t first;
  int valid;                     ///< At least 1.
  std::uint32_t row_flags = 0;   ///< Of this lane's element in each row.
  std::uint32_t item_flags = 0;  ///< Of this lane's consecutive elements.

  KOKKOS_FORCEINLINE_FUNCTION void load() {
    const Value* array = array_of<Value>(job.source);
    if (array != nullptr && is_aligned(array, 16)) {
      for_words(array + first, values, [](const char* from, char* to) {
        start_copy_to_shared(to, from);
      });
    } else {
      load_rows();
    }
    if constexpr (Job::has_flags && !Job::flags_values) load_flags();
    finish_copies_to_shared();
    warp.barrier();
    if constexpr (Job::flags_values) load_flags();
    if constexpr (Job::has_flags && Rule::changes_values) transpose_flags();
  }

  /// The state of this lane's elements, if it has any.
  KOKKOS_FORCEINLINE_FUNCTION State reduce() const {
    if constexpr (!Rule::changes_values) {
      // Only the warp's count matters, and the first lane reports all of it.
      return warp_prefix(warp, count_bits(row_flags), Plus{}, width).total * (warp.lane == 0);
    } else {
      State state = blank<State>();
      for_items<false>([&](const Value& value, bool flag, bool is_first) {
        const State item = job.rule.lift(value, flag);
        state = is_first ? item : job.rule(state, item);
      });
      return state;
    }
  }

  /// Turns this lane's elements into results, and returns the state after them.
  KOKKOS_FORCEINLINE_FUNCTION State scan(const Maybe<State>& before) const {
    Cursor<Rule> cursor{before};
    for_items<true>([&](Value& value, bool flag, bool is_first) {
      value = cursor.step(job.rule, value, flag, is_first);
    });
    warp.barrier();
    return cursor.now;
  }

  /// `count` is the number of flags before the slice.
  KOKKOS_FORCEINLINE_FUNCTION void store(std::size_t count) const {
    if constexpr (Job::is_dense) {
      Value* array = job.sink.target.packed();
      if (array != nullptr && is_aligned(array, 16)) {
        for_words(values, array + first, [](const char* from, char* to) {
          store_pack<STORE_USE>(reinterpret_cast<int*>(to),
                                load_pack<4>(reinterpret_cast<const int*>(from)));
        });
        return;
      }
    }
    int earlier = 0;
    TILEWORK_UNROLL
    for (int row = 0; row < Items; ++row) {
      const int i = row * width + warp.lane;
      const bool flag = !Job::is_dense && (row_flags >> row % 32 & 1) != 0;
      const std::uint64_t votes = Job::is_dense ? 0 : warp.ballot(flag);
      const int below = count_bits(votes & ((std::uint64_t{1} << warp.lane) - 1));
      if (i < valid) job.sink(first + i, values[i], flag, count + (earlier + below));
      earlier += count_bits(votes);
    }
  }

 private:
  /// Past the end a lane repeats the last element, so that no branch stands between its loads.
  KOKKOS_FORCEINLINE_FUNCTION int in_row(int row) const {
    const int i = row * width + warp.lane;
    return i < valid ? i : valid - 1;
  }

  /// Copies the slice as 16-byte words through `copy`, and the bytes that are left over itself.
  template <class Copy>
  KOKKOS_FORCEINLINE_FUNCTION void for_words(const Value* source, Value* target,
                                             const Copy& copy) const {
    const auto* from = reinterpret_cast<const char*>(source);
    auto* to = reinterpret_cast<char*>(target);
    const int bytes = valid * int{sizeof(Value)};
    TILEWORK_UNROLL
    for (int row = 0; row < word_rows; ++row) {
      const int at = (row * width + warp.lane) * 16;
      if (at + 16 <= bytes) copy(from + at, to + at);
    }
    const int left_over = (bytes & ~15) + warp.lane;
    if (left_over < bytes) to[left_over] = from[left_over];
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_rows() const {
    constexpr int batch = Items <= 16 ? Items : Items <= 36 && Items % 2 == 0 ? Items / 2 : pack;
    for (int row = 0; row < Items; row += batch) {
      auto loaded = blank<Pack<Value, batch>>();
      TILEWORK_UNROLL
      for (int k = 0; k < batch; ++k) loaded[k] = job.value(first + in_row(row + k));
      TILEWORK_UNROLL
      for (int k = 0; k < batch; ++k) values[(row + k) * width + warp.lane] = loaded[k];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_flags() {
    static_assert(Items < 32);
    TILEWORK_UNROLL
    for (int row = 0; row < Items; ++row) {
      const int i = in_row(row);
      row_flags |= std::uint32_t{job.flag(first + i, values[i])} << row;
    }
    row_flags &= (1U << (valid - warp.lane + width - 1) / width) - 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION void transpose_flags() {
    using Votes = std::conditional_t<width == 64, std::uint64_t, std::uint32_t>;
    Votes own_row = 0;
    TILEWORK_UNROLL
    for (int row = 0; row < Items; ++row) {
      const auto votes = static_cast<Votes>(warp.ballot((row_flags >> row & 1) != 0));
      if (row == warp.lane) own_row = votes;
    }
    const int row = warp.lane * Items / width;
    const int shift = warp.lane * Items % width;
    const Votes low = warp.shuffle(own_row, row);
    const Votes high = warp.shuffle(own_row, row + 1);
    item_flags = static_cast<std::uint32_t>(low >> shift | high << 1 << (width - 1 - shift));
  }

  template <bool Writes, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_items(const Visit& visit) const {
    Value* own = values + warp.lane * Items;
    const int count = valid - warp.lane * Items;
    TILEWORK_UNROLL
    for (int at = 0; at < Items; at += pack) {
      auto items = load_pack<pack>(own + at);
      TILEWORK_UNROLL
      for (int k = 0; k < pack; ++k) {
        const bool flag = Job::has_flags && (item_flags >> (at + k) % 32 & 1) != 0;
        if (at + k < count) visit(items[k], flag, at + k == 0);
      }
      if (Writes) store_pack(own + at, items);
    }
  }
};

}  // namespace tilework::detail::scan
