// A CPU thread's two passes over a block of segments, which it scans or totals.
#pragma once

#include <tilework/scan/engine/cpu/chunks.hpp>
#include <tilework/scan/engine/cpu/segment_sum.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::scan {

template <class Job>
struct SegmentPasses {
  using T = typename Job::Value;
  using State = typename Job::State;
  using Rule = typename Job::Rule;
  static constexpr std::size_t chunk = flag_chunk;

  const Job& job;
  bool streams;

  /// Of the values, only the last segment's count.
  State reduce(Range range) const {
    std::size_t at = range.end;
    std::uint64_t mask = 0;
    while (mask == 0 && at > range.begin) mask = flags_of(job, at -= chunk, chunk);
    const std::size_t head = at + std::bit_width(mask >> 1);
    State state = job.rule.lift(job.value(head), mask != 0);
    for (std::size_t i = head + 1; i < range.end; ++i) {
      state = job.rule(state, job.rule.lift(job.value(i), false));
    }
    if (!Job::is_dense && head > range.begin) state.heads += count_flags(job, {range.begin, head});
    return state;
  }

  State scan(Range range, const Maybe<State>& before, Range next) const {
    if constexpr (Job::is_dense) {
      return scan_segments(range, before, next);
    } else {
      return total_segments(range, before, next);
    }
  }

 private:
  static constexpr bool has_register_sums = sums_segments_in_registers<T, decltype(Rule::op)>;

  State scan_segments(Range range, const Maybe<State>& before, Range next) const {
    Cursor<Rule> cursor{before};
    const Range quick = summed_in_registers(range);
    write_dense<chunk>(job, streams, range, next, [&](std::size_t at, std::size_t count, T* to) {
      if (quick.holds(at)) return sum_segments(cursor, at, flags_of(job, at, count), to);
      walk(cursor, at, count, flags_of(job, at, count), at == range.begin, to);
    });
    return cursor.now;
  }

  State total_segments(Range range, const Maybe<State>& before, Range next) const {
    const std::size_t earlier = Rule::count(before.value);
    auto keys = element_writer<chunk>(job.sink.keys, earlier, streams);
    auto totals = element_writer<chunk>(job.sink.totals, earlier == 0 ? 0 : earlier - 1, streams);
    Cursor<Rule> cursor{before};
    const Range quick = summed_in_registers(range);
    for_chunks<chunk>(job, range, next, [&](std::size_t at, std::size_t count) {
      const std::uint64_t mask = flags_of(job, at, count);
      if (mask == 0 && at != range.begin) return extend(cursor, at, count, quick.holds(at));
      alignas(cpu::line_bytes) alignas(T) char room[chunk * sizeof(T)];
      T* const results = reinterpret_cast<T*>(room);
      quick.holds(at) ? sum_segments(cursor, at, mask, results)
                      : walk(cursor, at, count, mask, at == range.begin, results);
      keys.commit(pick(mask, job.flags.keys, at, count, keys.space()));
      const std::uint64_t closing = at == 0 ? mask - 1 : mask;  // The first head closes nothing.
      totals.commit(pick(closing, Array<T>{results, count}, 0, count, totals.space()));
    });
    return cursor.now;
  }

  /// Moves the cursor over a chunk that has no flag.
  TILEWORK_HOST_INLINE void extend(Cursor<Rule>& kept, std::size_t at, std::size_t count,
                                   [[maybe_unused]] bool in_registers) const {
    if constexpr (has_register_sums) {
      if (in_registers) {
        T buffer[chunk];
        const T sum = VectorSum<T>::reduce(values_of(job, at, chunk, buffer), chunk);
        kept.step(job.rule, sum, false, false);
        return;
      }
    }
    auto cursor = kept;
    for (std::size_t i = at; i < at + count; ++i) cursor.step(job.rule, job.value(i), false, false);
    kept = cursor;
  }

  /// Moves the cursor over a chunk with the flags `mask`, and writes the results to `to`.
  TILEWORK_HOST_INLINE void walk(Cursor<Rule>& kept, std::size_t at, std::size_t count,
                                 std::uint64_t mask, bool is_first, T* to) const {
    const Job own = job;  // Copies that no store can alias stay in registers.
    auto cursor = kept;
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

  /// The chunks that `sum_segments` may take. Of floats, a block's first segment must be summed
  /// apart from what came before, and its last one in the order of `reduce`.
  Range summed_in_registers(Range range) const {
    if constexpr (!has_register_sums) return {};
    Range chunks{range.begin, range.end / chunk * chunk};
    if constexpr (!Rule::is_exact) {
      for (bool found = false; !found && chunks.begin < chunks.end; chunks.begin += chunk) {
        found = flags_of(job, chunks.begin, chunk) != 0;
      }
      for (bool found = false; !found && chunks.begin < chunks.end; chunks.end -= chunk) {
        found = flags_of(job, chunks.end - chunk, chunk) != 0;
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
      const T* const from = values_of(job, at, chunk, to);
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
};

}  // namespace tilework::detail::scan
TILEWORK_END_CPU_CODE
