// A CPU thread's two passes over a block of a plain scan.
#pragma once

#include <tilework/scan/engine/cpu/chunks.hpp>
#include <tilework/scan/engine/cpu/vector_sum.hpp>

#include <cstddef>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::scan {

/// For any operator, an element at a time.
template <class Job>
struct PrefixPasses {
  using T = typename Job::Value;

  const Job& job;
  bool streams;

  T reduce(Range range) const { return job.reduce(range.begin, range.end); }

  T scan(Range range, const Maybe<T>& before, Range) const {
    return Job(job).scan(range.begin, range.end, before);  // No store can alias a copy.
  }
};

template <class Job, class T = typename Job::Value>
inline constexpr bool is_vector_sum = std::is_same_v<typename Job::Rule, PrefixRule<T, Plus>> &&
                                      !std::is_void_v<typename LaneOf<T>::type>;

/// Whether a block's values are kept between its passes, since they may be costly to compute again.
template <class Job>
inline constexpr bool keeps_values =
    is_vector_sum<Job>&& std::is_arithmetic_v<typename Job::Value> &&
    !InMemory<decltype(Job::source)>;

/// For sums of numbers, in vector registers.
template <class Job>
struct SumPasses {
  using T = typename Job::Value;
  static constexpr std::size_t chunk = CpuTuning<T>::chunk;

  const Job& job;
  bool streams;
  const T* computed = nullptr;  ///< All the values, once `compute_ahead` has left them there.

  /// Puts the values of these chunks into the output, where they are then scanned.
  void compute_ahead(Range chunks, T* output) const {
    for (std::size_t at = chunks.begin * chunk; at < chunks.end * chunk; at += chunk) {
      compute(at, lesser(chunk, job.size - at), output + at);
    }
  }

  /// Values that are not in memory are left in `kept`, if given, which has room for a block.
  T reduce(Range range, [[maybe_unused]] T* kept = nullptr) const {
    if (const T* array = packed_as<T>(job.source)) {
      return VectorSum<T>::reduce(array + range.begin, range.size());
    }
    if constexpr (is_strided_sum<Source, Array<T>>) {
      return VectorSum<T>::reduce(strided(job.source) + range.begin, range.size());
    } else {
      T sum{};
      for (std::size_t at = range.begin; at < range.end; at += 8 * chunk) {
        T buffer[8 * chunk];
        T* const room = kept != nullptr ? kept + (at - range.begin) : buffer;
        sum = Plus{}(sum, VectorSum<T>::reduce(values(at, 8 * chunk, room), 8 * chunk));
      }
      return sum;
    }
  }

  T scan(Range range, const Maybe<T>& before, Range next, const T* kept = nullptr) const {
    const T* const from = packed_as<T>(job.source);
    T* const to = packed_as<T>(job.sink.target);
    if (from != nullptr && to != nullptr && next.begin + CpuTuning<T>::block == next.end) {
      if (!streams) return scan_array<false>(from, to, range, before.value, next);
      if (Job::Rule::is_exact || cpu::bytes_to_line(to) == 0) {
        return scan_array<true>(from, to, range, before.value, next);
      }
    }
    VectorSum<T> sum(before.value);
    if constexpr (is_strided_sum<Source, decltype(job.sink.target)>) {
      if (job.source.stride != 1 || job.sink.target.stride != 1) {
        for_chunks<chunk>(job, range, next, [&](std::size_t at, std::size_t count) {
          go_on<false>(sum, strided(job.source) + at, strided(job.sink.target) + at, count);
        });
        return sum.now();
      }
    }
    write_dense<chunk>(
        job, streams, range, next, [&](std::size_t at, std::size_t count, T* results) {
          const bool is_kept = keeps_values<Job> && kept != nullptr && computed == nullptr;
          const T* const terms = is_kept ? kept + (at - range.begin) : values(at, count, results);
          scan_piece(sum, terms, results, count);
        });
    return sum.now();
  }

 private:
  using Source = decltype(Job::source);

  /// Whether registers are filled and emptied a lane at a time, which is faster than by buffers.
  template <class From, class To>
  static constexpr bool is_strided_sum = (std::is_same_v<element_of<To>, T> &&
                                          std::is_arithmetic_v<T> && InMemory<From> &&
                                          (has_stride<From> || has_stride<To>));

  template <class Element, bool IsStrided>
  static Strided<Element> strided(const Array<Element, IsStrided>& array) {
    return {array.data, array.stride};
  }

  /// Compiled once, since another copy might fuse other products into sums.
  TILEWORK_NO_INLINE void compute(std::size_t at, std::size_t count, T* to) const {
    values_of(job, at, count, to);
  }

  const T* values(std::size_t at, std::size_t count, T* buffer) const {
    if constexpr (keeps_values<Job>) {
      if (computed != nullptr) return computed + at;
      compute(at, count, buffer);
      return buffer;
    } else {
      return values_of(job, at, count, buffer);
    }
  }

  template <bool Streams, class From, class To>
  TILEWORK_HOST_INLINE void go_on(VectorSum<T>& sum, From from, To to, std::size_t count) const {
    if (job.rule.is_exclusive) {
      sum.template scan<true, Streams>(from, to, count);
    } else {
      sum.template scan<false, Streams>(from, to, count);
    }
  }

  TILEWORK_NO_INLINE void scan_piece(VectorSum<T>& sum, const T* from, T* to,
                                     std::size_t count) const {
    go_on<false>(sum, from, to, count);
  }

  /// The usual whole block, with nothing between the loads and the stores but arithmetic.
  template <bool Streams>
  T scan_array(const T* from, T* to, Range range, const T& before, Range next) const {
    VectorSum<T> sum(before);
    // Integers may be grouped in any way, so their registers can follow the output's lines.
    constexpr bool realigns = Streams && Job::Rule::is_exact;
    const std::size_t head = realigns ? cpu::bytes_to_line(to) / sizeof(T) : 0;
    std::size_t at = range.begin + head;
    if (head != 0) scan_piece(sum, from + range.begin, to + range.begin, head);
    for (; at + chunk <= range.end; at += chunk) {
      cpu::prefetch<cpu::Level::third>(from + next.begin + (at - range.begin), chunk * sizeof(T));
      go_on<Streams>(sum, from + at, to + at, chunk);
    }
    if (head != 0) scan_piece(sum, from + at, to + at, range.end - at);
    return sum.now();
  }
};

}  // namespace tilework::detail::scan
TILEWORK_END_CPU_CODE
