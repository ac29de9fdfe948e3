// Sorts 32-bit words by a bucket for each, and then by themselves. All leaves come down to this.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/core/workers.hpp>
#include <tilework/sort/engine/cpu/network.hpp>
#include <tilework/sort/engine/cpu/tuning.hpp>

#include <algorithm>
#include <bit>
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

  static constexpr std::size_t mean_run = CpuTuning::mean_run;
  static constexpr std::size_t most_buckets = most / mean_run;
  static constexpr std::size_t most_digits = 8000;  ///< Within what `Digits` can tell apart.

 public:
  struct Run {
    std::uint32_t begin;
    std::uint32_t end;
  };

  static constexpr std::size_t most_long_runs = most / longest;

  /// The buckets that suit this many words.
  static std::size_t buckets_for(std::size_t size) {
    return std::min(divide_up(size, 8 * mean_run) * 8, most_digits);
  }

  alignas(cpu::line_bytes) std::uint32_t words[most + longest];
  alignas(cpu::line_bytes) std::uint16_t buckets[most];

  /// Counts the words in each of that many buckets, which all that follows needs.
  TILEWORK_ROW_LOOP void count(std::size_t size, std::size_t bucket_count) {
    bucket_count_ = divide_up(bucket_count, lanes) * lanes;
    std::fill_n(starts_, bucket_count_ + 1, 0);
    std::uint32_t* const counts = starts_ + 1;
    TILEWORK_UNROLL_IN_PART
    for (std::size_t i = 0; i < size; ++i) ++counts[buckets[i]];
  }

  /// Whether many words lie in stretches of long buckets. A long one by itself has equal keys, as a
  /// rule, which nothing would spread.
  TILEWORK_ROW_LOOP bool is_crowded(std::size_t size) const {
    const std::uint32_t* const counts = starts_ + 1;
    std::uint32_t crowded = 0;
    for (std::size_t b = 0, end = bucket_count_ - 2; b < end; ++b) {
      const std::uint32_t least = lesser(lesser(counts[b], counts[b + 1]), counts[b + 2]);
      crowded += least > 3 * longest / 4 ? least : 0;
    }
    return crowded > size / 5;
  }

  /// Makes new buckets of about equal length, from an estimate of each word's rank: the start of
  /// its bucket, and its fraction of the bucket's length. `fractions` become those of the new
  /// buckets, but for the bits in `index_mask`.
  TILEWORK_ROW_LOOP void even_out(std::size_t size, std::uint32_t* fractions,
                                  std::uint32_t index_mask) {
    constexpr int rank_bits = 15;  // Behind the point.
    constexpr int bucket_bits = rank_bits + std::countr_zero(mean_run);
    // Each has its start in the upper half, and its length in the lower.
    std::uint32_t* const extents = starts_ + 1;
    std::uint32_t sum = 0;
    for (std::size_t b = 0; b < bucket_count_; ++b) {
      sum += std::exchange(extents[b], sum << 16 | extents[b]);
    }
    constexpr std::size_t block = 256;
    for (std::size_t first = 0; first < size; first += block) {
      const std::size_t length = std::min(block, size - first);
      std::uint32_t found[block];
      TILEWORK_UNROLL_IN_PART
      for (std::size_t k = 0; k < length; ++k) {
        keep_iterations_apart();
        found[k] = extents[buckets[first + k]];
      }
      TILEWORK_INDEPENDENT_ITERATIONS
      for (std::size_t k = 0; k < length; ++k) {
        std::uint32_t& fraction = fractions[first + k];
        const std::uint32_t part = lesser(fraction >> (31 - rank_bits), (1U << rank_bits) - 1);
        const std::uint32_t rank = (found[k] >> 16 << rank_bits) + part * (found[k] & 0xffff);
        buckets[first + k] = rank >> bucket_bits;
        fraction = (rank << (32 - bucket_bits) & ~index_mask) | (fraction & index_mask);
      }
    }
    count(size, divide_up(size, mean_run));
  }

  /// Memory for as many fractions as words, which `sort` overwrites.
  std::uint32_t* spare_words() { return scattered_; }

  /// Sorts `words`, but for the buckets that are too long for the network. Those keep their order,
  /// and are listed in `long_runs`. Returns their number.
  TILEWORK_ROW_LOOP std::size_t sort(std::size_t size, Run* long_runs, const Wanted (&wanted)[4]) {
    const std::size_t batches = bucket_count_ / lanes;
    scatter(size);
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

  /// Each bucket's count becomes its cursor, which ends where the next bucket starts.
  TILEWORK_HOST_INLINE void scatter(std::size_t size) {
    std::uint32_t* const cursors = starts_ + 1;
    std::uint32_t sum = 0;
    TILEWORK_UNROLL_IN_PART
    for (std::size_t b = 0; b < bucket_count_; ++b) sum += std::exchange(cursors[b], sum);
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
  std::size_t bucket_count_;
};

}  // namespace tilework::detail::sorting::on_cpu
TILEWORK_END_CPU_CODE
