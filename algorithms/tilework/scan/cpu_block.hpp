// The two passes that a CPU thread makes over a block of a scan job.
#pragma once

#include <tilework/scan/cpu_sum.hpp>
#include <tilework/scan/cpu_writer.hpp>
#include <tilework/scan/job.hpp>

#include <cstddef>

namespace tilework::detail::scan {

struct Range {
  std::size_t begin;
  std::size_t end;
};

/// Block sizes decide how floats round, so they must not depend on the machine or the threads.
template <class T>
struct CpuTuning {
  static constexpr std::size_t chunk = sizeof(T) < 512 ? 512 / sizeof(T) : 1;
  static constexpr std::size_t block = 128 * chunk;
};

template <class Job>
struct CpuBlock {
  using T = typename Job::Value;
  using State = typename Job::State;
  using Rule = typename Job::Rule;
  static constexpr std::size_t chunk = CpuTuning<T>::chunk;
  static constexpr bool is_vector_sum =
      std::is_same_v<Rule, PrefixRule<T, Plus>> && !std::is_void_v<typename LaneOf<T>::type>;

  const Job& job;
  bool streams;

  State reduce(Range range) const {
    if constexpr (is_vector_sum) {
      if (const T* array = array_of<T>(job.source)) {
        return VectorSum<T>::reduce(array + range.begin, range.end - range.begin);
      }
      T sum{};
      for_chunks(job, range, {}, [&](std::size_t at, std::size_t count) {
        T buffer[chunk];
        sum = Plus{}(sum, VectorSum<T>::reduce(gather(at, count, buffer), count));
      });
      return sum;
    } else {
      return job.reduce(range.begin, range.end);
    }
  }

  /// Writes the results for `range` while it fetches `next`, and returns the state after it.
  State scan(Range range, const Maybe<State>& before, Range next) const {
    if constexpr (is_vector_sum) {
      return scan_sums(range, before.value, next);
    } else if constexpr (Job::is_dense) {
      return scan_dense(range, before, next);
    } else if constexpr (!Rule::changes_values) {
      return split(range, before.value, next);
    } else {
      return Job(job).scan(range.begin, range.end, before);
    }
  }

 private:
  template <class Target>
  CpuWriter<T, Target, chunk> writer_for(const Target& target, std::size_t position) const {
    return {target, position, streams};
  }

  template <class Visit>
  TILEWORK_HOST_INLINE static void for_chunks(const Job& job, Range range, Range next,
                                              const Visit& visit) {
    for (std::size_t at = range.begin; at < range.end; at += chunk, next.begin += chunk) {
      if (next.begin + chunk <= next.end) {
        prefetch(memory_of(job.source, next.begin, next.begin + chunk));
        prefetch(memory_of(job.flags, next.begin, next.begin + chunk));
      }
      visit(at, range.end - at < chunk ? range.end - at : chunk);
    }
  }

  TILEWORK_HOST_INLINE static void prefetch(Bytes bytes) {
    for (std::size_t at = 0; at < bytes.size; at += cpu::line_bytes) cpu::prefetch(bytes.data + at);
  }

  TILEWORK_HOST_INLINE const T* gather(std::size_t at, std::size_t count, T* buffer) const {
    if (const T* array = array_of<T>(job.source)) return array + at;
    for (std::size_t i = 0; i < count; ++i) buffer[i] = job.value(at + i);
    return buffer;
  }

  /// Calls `fill(at, count, to)` for each chunk of results.
  template <class Fill>
  TILEWORK_HOST_INLINE void write_dense(Range range, Range next, const Fill& fill) const {
    T* const array = streams ? nullptr : job.sink.target.packed();
    auto writer = writer_for(job.sink.target, range.begin);
    for_chunks(job, range, next, [&](std::size_t at, std::size_t count) {
      fill(at, count, array != nullptr ? array + at : writer.space());
      if (array == nullptr) writer.commit(count);
    });
  }

  T scan_sums(Range range, const T& before, Range next) const {
    VectorSum<T> sum(before);
    write_dense(range, next, [&](std::size_t at, std::size_t count, T* to) {
      const T* from = gather(at, count, to);
      if (job.rule.is_exclusive) {
        sum.template scan<true>(from, to, count);
      } else {
        sum.template scan<false>(from, to, count);
      }
    });
    return sum.now();
  }

  State scan_dense(Range range, const Maybe<State>& before, Range next) const {
    Cursor<Rule> kept{before};
    write_dense(range, next, [&](std::size_t at, std::size_t count, T* to) {
      const Job own = job;  // Copies that no store can alias stay in registers.
      Cursor<Rule> cursor = kept;
      const auto step = [&](std::size_t i, bool is_first) {
        const T value = own.value(at + i);
        to[i] = cursor.step(own.rule, value, own.flag(at + i, value), is_first);
      };
      if (at == range.begin) step(0, true);
      for (std::size_t i = at == range.begin ? 1 : 0; i < count; ++i) step(i, false);
      kept = cursor;
    });
    return kept.now;
  }

  std::size_t split(Range range, std::size_t count, Range next) const {
    auto selected = writer_for(job.sink.selected, count);
    if constexpr (decltype(job.sink)::keeps_rejected) {
      auto rejected = writer_for(job.sink.rejected, range.begin - count);
      for_chunks(job, range, next, [&](std::size_t at, std::size_t items) {
        count += append<true>(at, items, selected);
        append<false>(at, items, rejected);
      });
    } else {
      for_chunks(job, range, next, [&](std::size_t at, std::size_t items) {
        count += append<true>(at, items, selected);
      });
    }
    return count;
  }

  /// Writes every value and keeps those whose flag is `Wanted`, without a branch to mispredict.
  template <bool Wanted, class Writer>
  TILEWORK_HOST_INLINE std::size_t append(std::size_t at, std::size_t items, Writer& writer) const {
    const Job own = job;
    T* const to = writer.space();
    std::size_t kept = 0;
    for (std::size_t i = at; i < at + items; ++i) {
      const T value = own.value(i);
      to[kept] = value;
      kept += own.flag(i, value) == Wanted;
    }
    writer.commit(kept);
    return kept;
  }
};

}  // namespace tilework::detail::scan
