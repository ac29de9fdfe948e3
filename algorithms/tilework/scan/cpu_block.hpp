// The two passes that a CPU thread makes over a block of a scan job.
#pragma once

#include <tilework/hardware/pack.hpp>
#include <tilework/scan/cpu_chunks.hpp>
#include <tilework/scan/cpu_sum.hpp>
#include <tilework/scan/cpu_writer.hpp>
#include <tilework/scan/job.hpp>

#include <cstddef>
#include <cstdint>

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
      // Of the values, only the last segment's count.
      std::size_t head = range.end - 1;
      while (head > range.begin && !job.later_flag(head)) --head;
      State state = job.reduce(head, range.end);
      if (!Job::is_dense && head > range.begin) state.heads += count_flags({range.begin, head});
      return state;
    }
  }

  /// Writes the results for `range` while it fetches `next`, and returns the state after it.
  State scan(Range range, const Maybe<State>& before, Range next) const {
    if constexpr (is_vector_sum) {
      return job.rule.is_exclusive ? scan_sums<true>(range, before.value, next)
                                   : scan_sums<false>(range, before.value, next);
    } else if constexpr (Job::is_dense) {
      Cursor<Rule> cursor{before};
      write_dense(range, next, [&](std::size_t at, std::size_t count, T* to) {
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
      if (is_aligned(to, cpu::line_bytes))
        return scan_array<IsExclusive, true>(from, to, range, before, next);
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
    for (std::size_t step = 0, at = range.begin; at < range.end; ++step, at += chunk) {
      prefetch({reinterpret_cast<const char*>(from + next.begin + fetched_at<T, chunk>(step)),
                chunk * sizeof(T)});
      sum.template scan<IsExclusive, Streams>(from + at, to + at, chunk);
    }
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

  State total_segments(Range range, const Maybe<State>& before, Range next) const {
    const std::size_t earlier = Rule::count(before.value);
    auto keys = writer_for(job.sink.key_target, earlier);
    auto totals = writer_for(job.sink.totals, earlier == 0 ? 0 : earlier - 1);
    Cursor<Rule> cursor{before};
    for_chunks<chunk>(job, range, next, [&](std::size_t at, std::size_t count) {
      const std::uint64_t mask = flags(at, count);
      if (mask == 0 && at != range.begin) {
        Cursor<Rule> own = cursor;
        for (std::size_t i = at; i < at + count; ++i)
          own.step(job.rule, job.value(i), false, false);
        cursor = own;
        return;
      }
      alignas(T) char room[chunk * sizeof(T)];
      T* const results = reinterpret_cast<T*>(room);
      walk(cursor, at, count, mask, at == range.begin, results);
      keys.commit(pick(mask, keys.space(), [&](std::size_t i) { return job.sink.keys(at + i); }));
      const std::uint64_t closing = at == 0 ? mask - 1 : mask;  // The first head closes nothing.
      totals.commit(pick(closing, totals.space(), [&](std::size_t i) { return results[i]; }));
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
      const auto value = [source = job.source, at](std::size_t i) { return source(at + i); };
      kept += __builtin_popcountll(mask);
      if (mask != 0) selected.commit(pick(mask, selected.space(), value));
      if constexpr (decltype(job.sink)::keeps_rejected) {
        rejected.commit(
            pick(~mask & ~std::uint64_t{0} >> (chunk - count), rejected.space(), value));
      }
    });
    return kept;
  }
};

}  // namespace tilework::detail::scan
