// The sizes at which a CPU's radix sort changes its method.
#pragma once

#include <cstddef>

namespace tilework::detail::sorting::on_cpu {

struct CpuTuning {
  /// Up to this many keys are each compared with all others.
  static constexpr std::size_t most_ranked = 48;
  /// So are up to this many that a leaf has found in a cluster, which may well hold more clusters.
  template <class Key>
  static constexpr std::size_t most_ranked_in_cluster = sizeof(Key) == 8 ? 64 : 128;

  /// A leaf is sorted within the second-level cache, in runs that suit the sorting network.
  static constexpr std::size_t largest_leaf = 1 << 16;
  static constexpr std::size_t mean_run = 8;

  /// A split aims at leaves that suit the first-level cache.
  static constexpr std::size_t wanted_leaf = 4096;

  static constexpr std::size_t fewest_buckets = 64;
  static constexpr std::size_t most_buckets = 2048;
  /// A split writes whole lines past the cache if its bytes, times its threads, are more than this.
  static constexpr std::size_t most_cached_bytes = 8 << 20;
  /// It then makes fewer buckets, so that the lines that wait for them stay in the cache.
  static constexpr std::size_t streamed_leaf = 1 << 14;

  /// Without values, up to so many keys that repeat often are only counted.
  static constexpr std::size_t most_common_keys = 4096;
  static constexpr std::size_t least_with_common_keys = 1024;

  /// Scattered bin numbers are counted in one step if either of these is not passed.
  static constexpr std::size_t most_counted_keys = 1 << 22;
  static constexpr std::size_t most_counted_bins = 1 << 14;

  static constexpr std::size_t least_for_a_thread = 1 << 13;
  /// Threads must split what one could sort as a leaf. That doubles the work, so few gain nothing.
  static constexpr std::size_t least_threads_for_leaf = 4;
};

}  // namespace tilework::detail::sorting::on_cpu
