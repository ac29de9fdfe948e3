// A warp's slice of a GPU tile in shared memory, where each lane has `Items` consecutive elements.
//
// Keys leave one bit each. Where only some results are wanted, they are moved to the front of the
// slice while the tile waits for its prefix, so that storing them is a plain copy.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/scan/engine/gpu/rows.hpp>
#include <tilework/scan/engine/gpu/tuning.hpp>
#include <tilework/scan/engine/job.hpp>

#include <cstddef>
#include <cstdint>

namespace tilework::detail::scan {

/// Whether keys are needed after the values have come, and so have shared memory of their own.
template <class Job>
inline constexpr bool holds_keys = Job::kind == Kind::reduce_by_key;

template <class Job, class Warp, int Items>
struct GpuSlice {
  using Value = typename Job::Value;
  using Key = typename Job::Key;
  using State = typename Job::State;
  using Rule = typename Job::Rule;
  using Flags = std::conditional_t<(Items > 32), std::uint64_t, std::uint32_t>;
  static_assert(!Job::has_flags || Items < 64);
  static constexpr int width = Warp::width;

  const Job& job;
  Warp warp;
  Value* values;  ///< In shared memory.
  Key* keys;      ///< The same memory, unless the job `holds_keys`.
  std::size_t first;
  int valid;              ///< At least 1.
  Flags flags = 0;        ///< Of this lane's elements.
  int flagged_below = 0;  ///< In the lanes below this one.
  int flagged = 0;        ///< In the whole slice.

  KOKKOS_FORCEINLINE_FUNCTION void load() {
    if (CalledSink<decltype(job.sink)> && !Job::wants_only_total && valid < width * Items) {
      // Lanes past the end would repeat the last element, and such a job's source may write.
      TILEWORK_NO_UNROLL
      for (int i = warp.lane; i < valid; i += width) values[i] = job.value(first + i);
      return warp.barrier();
    }
    if constexpr (holds_keys<Job>) start_load(job.source, values);
    if constexpr (Job::has_keys) load_heads();
    if constexpr (!holds_keys<Job> && !Job::keys_are_values) {
      start_load(job.source, values);
      rows().finish_loads();
    }
    if constexpr (Job::has_flags && !Job::has_keys) {
      for_items<false>(values, [&](const Value& value, int item) {
        if (job.flags.predicate(value)) flags |= Flags{1} << item;
      });
    }
  }

  /// The state of this lane's elements, if it has any. Where only flagged results are wanted, it
  /// leaves them in place, as if nothing came before this lane.
  KOKKOS_FORCEINLINE_FUNCTION State reduce() const {
    if constexpr (Rule::changes_values) {
      State state = blank<State>();
      for_items<!Job::is_dense>(values, [&](Value& value, int item) {
        const State previous = state;
        const State lifted = job.rule.lift(value, flag(item));
        state = item == 0 ? lifted : job.rule(state, lifted);
        if (!Job::is_dense) value = job.rule.result(previous, state, value, flag(item));
      });
      // One instruction, in place of one for each element.
      if constexpr (Job::has_flags) state.heads = count_bits(flags);
      return state;
    } else {
      return count_bits(flags);
    }
  }

  /// Turns this lane's elements into results, and returns the state after them.
  KOKKOS_FORCEINLINE_FUNCTION State scan(const Maybe<State>& before) const {
    Cursor<Rule> cursor{before};
    for_items<true>(values, [&](Value& value, int item) {
      value = cursor.step(job.rule, value, flag(item), item == 0);
    });
    warp.barrier();
    return cursor.now;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_dense() const {
    if constexpr (CalledSink<decltype(job.sink)>) {
      TILEWORK_NO_UNROLL
      for (int i = warp.lane; i < valid; i += width) job.sink.take(first + i, values[i]);
    } else {
      rows().store(values, valid, job.sink.target, first);
    }
  }

  /// Moves the flagged elements to the front of the slice, and any rejected ones behind them.
  KOKKOS_FORCEINLINE_FUNCTION void compact() {
    const auto counts = warp_prefix(warp, count_bits(flags), Plus{}, width);
    flagged_below = counts.inclusive - count_bits(flags);
    flagged = counts.total;
    if (flagged == 0) return;
    compact(values);
    if constexpr (holds_keys<Job>) compact(keys);
  }

  /// Stores what `compact` left. `before` is the state before this lane's elements.
  KOKKOS_FORCEINLINE_FUNCTION void store_compacted(const Maybe<State>& before) const {
    const auto& sink = job.sink;
    const std::size_t count = warp.shuffle(Rule::count(before.value), 0);
    if constexpr (holds_keys<Job>) {
      // A lane's first head closes a segment that began in an earlier lane.
      if (flags != 0 && before.exists) {
        Value& total = values[flagged_below];
        total = flag(0) ? before.value.value : job.rule(before.value, {total, 0}).value;
      }
      warp.barrier();
      rows().store_fitting(keys, flagged, sink.keys, count);
      const int skipped = count == 0 ? 1 : 0;  // The very first head closes nothing.
      rows().store_fitting(values + skipped, flagged - skipped, sink.totals, count + skipped - 1);
    } else {
      rows().store_fitting(values, flagged, sink.selected, count);
      if constexpr (decltype(job.sink)::keeps_rejected) {
        rows().store_fitting(values + flagged, valid - flagged, sink.rejected, first - count);
      }
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION GpuRows<Warp, Items> rows() const { return {warp}; }

  KOKKOS_FORCEINLINE_FUNCTION bool flag(int item) const {
    return Job::has_flags && (flags >> item % (8 * sizeof(Flags)) & 1) != 0;
  }

  /// How many elements this lane has, which is negative in lanes far past the end.
  KOKKOS_FORCEINLINE_FUNCTION int own_count() const {
    return valid - warp.lane * Items < Items ? valid - warp.lane * Items : Items;
  }

  template <class Sequence, class T>
  KOKKOS_FORCEINLINE_FUNCTION void start_load(const Sequence& sequence, T* staged) const {
    rows().start_load(sequence, first, valid, staged);
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_heads() {
    Key previous = job.flags.keys(first == 0 ? 0 : first - 1);
    start_load(job.flags.keys, keys);
    rows().finish_loads();
    if (warp.lane > 0) previous = keys[warp.lane * Items - 1];
    flags = Job::flags_first_key && first == 0 && warp.lane == 0 ? 1 : 0;
    for_items<false>(keys, [&](const Key& key, int item) {
      if (!job.flags.equal(previous, key)) flags |= Flags{1} << item;
      previous = key;
    });
    warp.barrier();
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void compact(T* elements) const {
    const auto own = load_pack<Items>(elements + warp.lane * Items);
    warp.barrier();
    const auto append = [&](T* to, Flags chosen) {
      TILEWORK_UNROLL
      for (int item = 0; item < Items; ++item) {
        if ((chosen >> item & 1) != 0) *to++ = own[item];
      }
    };
    append(elements + flagged_below, flags);
    if (decltype(job.sink)::keeps_rejected && own_count() > 0) {
      append(elements + flagged + warp.lane * Items - flagged_below,
             ~flags & Flags((std::uint64_t{1} << own_count()) - 1));
    }
    warp.barrier();
  }

  /// Calls `visit(element, item)` for each of this lane's `elements`.
  template <bool Writes, class T, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_items(T* elements, const Visit& visit) const {
    constexpr int pack = pack_items<T, Items>;
    T* own = elements + warp.lane * Items;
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
      const int count = own_count();
      for (int at = 0; at < count; at += pack) visit_pack(at, count);
    }
  }
};

}  // namespace tilework::detail::scan
