// Sorts 32-bit words by a bucket for each, and then by themselves. All leaves come down to this.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/sort/engine/cpu/network.hpp>
#include <tilework/sort/engine/cpu/tuning.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::sorting::on_cpu {

/// Memory that is asked for a little at a time, while other work goes on.
struct Wanted {
  const void* next = nullptr;
  std::size_t bytes = 0;

  /// The first of that many steps, each of whole cache lines.
  Wanted in_steps(std::size_t steps) const {
    return {next, divide_up(bytes / steps, cpu::line_bytes) * cpu::line_bytes};
  }

  TILEWORK_HOST_INLINE void fetch_step() {
    cpu::prefetch(next, bytes);
    next = static_cast<const char*>(next) + bytes;
  }
};

class WordSorter {
  static constexpr std::size_t most = CpuTuning::largest_leaf;
  static constexpr std::size_t longest = RunNetwork::longest;
  static constexpr std::size_t lanes = RunNetwork::lanes;

  static constexpr std::size_t most_buckets = 8000;

 public:
  struct Run {
    std::uint32_t begin;
    std::uint32_t end;
  };

  static constexpr std::size_t most_long_runs = most / longest;

  /// The buckets that suit this many words.
  static std::size_t buckets_for(std::size_t size) {
    return std::min(divide_up(size, 8 * CpuTuning::mean_run) * 8, most_buckets);
  }

  alignas(cpu::line_bytes) std::uint32_t words[most + longest];
  alignas(cpu::line_bytes) std::uint16_t buckets[most];

  /// Sorts `words`, but for the buckets that are too long for the network. Those keep their order,
  /// and are listed in `long_runs`. Returns their number.
  TILEWORK_ROW_LOOP std::size_t sort(std::size_t size, std::size_t bucket_count, Run* long_runs,
                                     const Wanted (&wanted)[4]) {
    const std::size_t batches = divide_up(bucket_count, lanes);
    scatter(size, batches * lanes);
    std::size_t found = 0;
    Wanted rest[4];
    for (int k = 0; k < 4; ++k) rest[k] = wanted[k].in_steps(batches);
    for (std::size_t batch = 0; batch < batches; ++batch) {
      for (Wanted& each : rest) each.fetch_step();
      const std::uint32_t* const starts = starts_ + batch * lanes;
      if (starts[0] == starts[lanes]) continue;
      RunNetwork::sort(scattered_, starts, words);
      if (!has_long_run(starts)) continue;
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const Run run{starts[lane], starts[lane + 1]};
        if (run.end - run.begin <= longest) continue;
        std::memcpy(words + run.begin, scattered_ + run.begin, 4 * (run.end - run.begin));
        long_runs[found++] = run;
      }
    }
    return found;
  }

 private:
  TILEWORK_HOST_INLINE static bool has_long_run(const std::uint32_t* starts) {
    using Row = cpu::Simd<std::int32_t>;
    const Row is_long = cpu::load<Row>(starts + 1) - cpu::load<Row>(starts) > int{longest};
    const auto pairs = cpu::Simd<std::uint64_t>(is_long);
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < lanes / 2; ++i) any |= pairs[i];
    return any != 0;
  }

  /// Each bucket's cursor ends where the next bucket starts, which is its place in `starts_`.
  TILEWORK_HOST_INLINE void scatter(std::size_t size, std::size_t bucket_count) {
    std::fill_n(starts_, bucket_count + 1, 0);
    std::uint32_t* const cursors = starts_ + 1;
    TILEWORK_UNROLL_IN_PART
    for (std::size_t i = 0; i < size; ++i) ++cursors[buckets[i]];
    std::uint32_t sum = 0;
    TILEWORK_UNROLL_IN_PART
    for (std::size_t b = 0; b < bucket_count; ++b) sum += std::exchange(cursors[b], sum);
    cpu::wants_stores_prefetched() ? place<true>(size, cursors) : place<false>(size, cursors);
  }

  template <bool Prefetches>
  TILEWORK_HOST_INLINE void place(std::size_t size, std::uint32_t* cursors) {
    TILEWORK_UNROLL_IN_PART
    for (std::size_t i = 0; i < size; ++i) {
      std::uint32_t* const to = scattered_ + cursors[buckets[i]]++;
      if constexpr (Prefetches) cpu::prefetch<cpu::Level::first>(to);
      *to = words[i];
    }
  }

  alignas(cpu::line_bytes) std::uint32_t scattered_[most + longest];
  alignas(cpu::line_bytes) std::uint32_t starts_[most_buckets + 1];
};

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
