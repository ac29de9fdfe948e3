// The two passes that a CPU thread makes over a block of a scan job.
#pragma once

#include <tilework/scan/cpu_chunks.hpp>
#include <tilework/scan/cpu_masks.hpp>
#include <tilework/scan/cpu_segment_sum.hpp>
#include <tilework/scan/cpu_sum.hpp>
#include <tilework/scan/cpu_writer.hpp>
#include <tilework/scan/job.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace tilework::detail::scan {

template <class Job>
struct CpuBlock {
  using T = typename Job::Value;
  using State = typename Job::State;
  using Rule = typename Job::Rule;
  static constexpr std::size_t chunk = Job::has_flags ? flag_chunk : CpuTuning<T>::chunk;
  static constexpr bool is_vector_sum =
      std::is_same_v<Rule, PrefixRule<T, Plus>> && !std::is_void_v<typename LaneOf<T>::type>;

  const Job& job;
  bool streams;

  /// Folds a whole block.
  State reduce(Range range) const {
    if constexpr (is_vector_sum) {
      return reduce_sums(range);
    } else if constexpr (!Job::has_flags) {
      return job.reduce(range.begin, range.end);
    } else if constexpr (!Rule::changes_values) {
      return count_flags(range);
    } else {
      return reduce_segments(range);
    }
  }

  /// Writes the results for `range` while it fetches `next`, and returns the state after it.
  State scan(Range range, const Maybe<State>& before, Range next) const {
    if constexpr (is_vector_sum) {
      return job.rule.is_exclusive ? scan_sums<true>(range, before.value, next)
                                   : scan_sums<false>(range, before.value, next);
    } else if constexpr (Job::is_dense) {
      Cursor<Rule> cursor{before};
      const Range quick = summed_in_registers(range);
      write_dense(range, next, [&](std::size_t at, std::size_t count, T* to) {
        if (quick.holds(at)) return sum_segments(cursor, at, flags(at, count), to);
        walk(cursor, at, count, flags(at, count), at == range.begin, to);
      });
      return cursor.now;
    } else if constexpr (Rule::changes_values) {
      return total_segments(range, before, next);
    } else {
      return split(range, before.value, next);
    }
  }

 private:
  template <class Target>
  auto writer_for(const Target& target, std::size_t position) const {
    return CpuWriter<item_of<Target>, Target, chunk>(target, position, streams);
  }

  TILEWORK_HOST_INLINE std::uint64_t flags(std::size_t at, std::size_t count) const {
    if constexpr (Job::has_flags) return flags_of(job, at, count);
    return 0;
  }

  std::size_t count_flags(Range range) const {
    std::uint32_t count = job.flag(range.begin, job.value(range.begin));
    for (std::size_t i = range.begin + 1; i < range.end; ++i) count += job.later_flag(i);
    return count;
  }

  /// Of the values, only the last segment's count.
  State reduce_segments(Range range) const {
    std::size_t at = range.end;
    std::uint64_t mask = 0;
    while (mask == 0 && at > range.begin) mask = flags(at -= chunk, chunk);
    const std::size_t head = at + std::bit_width(mask >> 1);
    State state = job.rule.lift(job.value(head), mask != 0);
    for (std::size_t i = head + 1; i < range.end; ++i) {
      state = job.rule(state, job.rule.lift(job.value(i), false));
    }
    if (!Job::is_dense && head > range.begin) state.heads += count_flags({range.begin, head});
    return state;
  }

  TILEWORK_HOST_INLINE const T* gather(std::size_t at, std::size_t count, T* buffer) const {
    if (const T* array = array_of<T>(job.source)) return array + at;
    for (std::size_t i = 0; i < count; ++i) buffer[i] = job.value(at + i);
    return buffer;
  }

  T reduce_sums(Range range) const {
    if (const T* array = array_of<T>(job.source)) {
      return VectorSum<T>::reduce(array + range.begin, range.end - range.begin);
    }
    T sum{};
    for (std::size_t at = range.begin; at < range.end; at += 8 * chunk) {
      T buffer[8 * chunk];
      sum = Plus{}(sum, VectorSum<T>::reduce(gather(at, 8 * chunk, buffer), 8 * chunk));
    }
    return sum;
  }

  /// Calls `fill(at, count, to)` for each chunk of results.
  template <class Fill>
  TILEWORK_HOST_INLINE void write_dense(Range range, Range next, const Fill& fill) const {
    T* const array = streams ? nullptr : job.sink.target.packed();
    if (!Job::has_flags && array != nullptr && next.begin >= next.end) {
      return fill(range.begin, range.end - range.begin, array + range.begin);
    }
    auto writer = writer_for(job.sink.target, range.begin);
    for_chunks<chunk>(job, range, next, [&](std::size_t at, std::size_t count) {
      fill(at, count, array != nullptr ? array + at : writer.space());
      if (array == nullptr) writer.commit(count);
    });
  }

  template <bool IsExclusive>
  T scan_sums(Range range, const T& before, Range next) const {
    const T* const from = array_of<T>(job.source);
    T* const to = job.sink.target.packed();
    if (from != nullptr && to != nullptr && next.begin + CpuTuning<T>::block == next.end) {
      if (!streams) return scan_array<IsExclusive, false>(from, to, range, before, next);
      if (Rule::is_exact || cpu::bytes_to_line(to) == 0) {
        return scan_array<IsExclusive, true>(from, to, range, before, next);
      }
    }
    VectorSum<T> sum(before);
    write_dense(range, next, [&](std::size_t at, std::size_t count, T* results) {
      sum.template scan<IsExclusive>(gather(at, count, results), results, count);
    });
    return sum.now();
  }

  /// The usual whole block, with nothing between the loads and the stores but arithmetic.
  template <bool IsExclusive, bool Streams>
  static T scan_array(const T* from, T* to, Range range, const T& before, Range next) {
    VectorSum<T> sum(before);
    // Integers may be grouped in any way, so their registers can follow the output's lines.
    constexpr bool realigns = Streams && Rule::is_exact;
    const std::size_t head = realigns ? cpu::bytes_to_line(to) / sizeof(T) : 0;
    std::size_t at = range.begin + head;
    if (head != 0) sum.template scan<IsExclusive>(from + range.begin, to + range.begin, head);
    for (std::size_t step = 0; at + chunk <= range.end; ++step, at += chunk) {
      prefetch({reinterpret_cast<const char*>(from + next.begin + fetched_at<T, chunk>(step)),
                chunk * sizeof(T)});
      const auto* output_ahead = reinterpret_cast<const char*>(to + at + 4 * chunk);
      if (!Streams) prefetch<cpu::Level::first>({output_ahead, chunk * sizeof(T)});
      sum.template scan<IsExclusive, Streams>(from + at, to + at, chunk);
    }
    if (head != 0) sum.template scan<IsExclusive>(from + at, to + at, range.end - at);
    return sum.now();
  }

  /// Moves the cursor over a chunk with the flags `mask`, and writes the results to `to`.
  TILEWORK_HOST_INLINE void walk(Cursor<Rule>& kept, std::size_t at, std::size_t count,
                                 std::uint64_t mask, bool is_first, T* to) const {
    const Job own = job;  // Copies that no store can alias stay in registers.
    Cursor<Rule> cursor = kept;
    if (is_first) to[0] = cursor.step(own.rule, own.value(at), (mask & 1) != 0, true);
    std::size_t i = is_first ? 1 : 0;
    if (mask == 0) {
      for (; i < count; ++i) to[i] = cursor.step(own.rule, own.value(at + i), false, false);
    }
    for (mask >>= i % 64; i < count; ++i, mask >>= 1) {
      to[i] = cursor.step(own.rule, own.value(at + i), (mask & 1) != 0, false);
    }
    kept = cursor;
  }

  static constexpr bool has_register_sums = Job::has_flags && requires {
    requires sums_segments_in_registers<T, decltype(Rule::op)>;
  };

  /// The chunks that `sum_segments` may take. Of floats, a block's first segment must be summed
  /// apart from what came before, and its last one in the order of `reduce_segments`.
  Range summed_in_registers(Range range) const {
    if constexpr (!has_register_sums) return {};
    Range chunks{range.begin, range.end / chunk * chunk};
    if constexpr (!Rule::is_exact) {
      for (bool found = false; !found && chunks.begin < chunks.end; chunks.begin += chunk) {
        found = flags(chunks.begin, chunk) != 0;
      }
      for (bool found = false; !found && chunks.begin < chunks.end; chunks.end -= chunk) {
        found = flags(chunks.end - chunk, chunk) != 0;
      }
    }
    return chunks;
  }

  /// `walk` in vector registers.
  TILEWORK_HOST_INLINE void sum_segments([[maybe_unused]] Cursor<Rule>& cursor,
                                         [[maybe_unused]] std::size_t at,
                                         [[maybe_unused]] std::uint64_t mask,
                                         [[maybe_unused]] T* to) const {
    if constexpr (has_register_sums) {
      using Sum = SegmentSum<T>;
      const T* const from = gather(at, chunk, to);
      T open = cursor.now.value;
      if constexpr (!Job::is_dense) {
        open = Sum::template scan<Written::previous>(from, to, mask, open);
      } else if (job.rule.is_exclusive) {
        open = Sum::template scan<Written::exclusive>(from, to, mask, open, job.rule.init.value);
      } else {
        open = Sum::template scan<Written::inclusive>(from, to, mask, open);
      }
      const unsigned heads = Job::is_dense ? mask != 0 : std::popcount(mask);
      cursor.now = {open, job.rule(cursor.now, {open, heads}).heads};
      cursor.local = {open, job.rule(cursor.local, {open, heads}).heads};
    }
  }

  State total_segments(Range range, const Maybe<State>& before, Range next) const {
    const std::size_t earlier = Rule::count(before.value);
    auto keys = writer_for(job.sink.key_target, earlier);
    auto totals = writer_for(job.sink.totals, earlier == 0 ? 0 : earlier - 1);
    Cursor<Rule> cursor{before};
    const Range quick = summed_in_registers(range);
    for_chunks<chunk>(job, range, next, [&](std::size_t at, std::size_t count) {
      const std::uint64_t mask = flags(at, count);
      if (mask == 0 && at != range.begin && (Rule::is_exact || !quick.holds(at))) {
        Cursor<Rule> own = cursor;
        for (std::size_t i = at; i < at + count; ++i)
          own.step(job.rule, job.value(i), false, false);
        cursor = own;
        return;
      }
      alignas(cpu::line_bytes) alignas(T) char room[chunk * sizeof(T)];
      T* const results = reinterpret_cast<T*>(room);
      quick.holds(at) ? sum_segments(cursor, at, mask, results)
                      : walk(cursor, at, count, mask, at == range.begin, results);
      keys.commit(pick(mask, job.sink.keys, at, count, keys.space()));
      const std::uint64_t closing = at == 0 ? mask - 1 : mask;  // The first head closes nothing.
      totals.commit(pick(closing, Line<T, false>{results, count}, 0, count, totals.space()));
    });
    return cursor.now;
  }

  std::size_t split(Range range, std::size_t kept, Range next) const {
    auto selected = writer_for(job.sink.selected, kept);
    [[maybe_unused]] auto rejected = [&] {
      if constexpr (decltype(job.sink)::keeps_rejected) {
        return writer_for(job.sink.rejected, range.begin - kept);
      } else {
        return Nowhere{};
      }
    }();
    for_chunks<chunk>(job, range, next, [&](std::size_t at, std::size_t count) {
      const std::uint64_t mask = flags(at, count);
      kept += std::popcount(mask);
      if (mask != 0) selected.commit(pick(mask, job.source, at, count, selected.space()));
      if constexpr (decltype(job.sink)::keeps_rejected) {
        const std::uint64_t others = ~mask & ~std::uint64_t{0} >> (chunk - count);
        rejected.commit(pick(others, job.source, at, count, rejected.space()));
      }
    });
    return kept;
  }
};

}  // namespace tilework::detail::scan
