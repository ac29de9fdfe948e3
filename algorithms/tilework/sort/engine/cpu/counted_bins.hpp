// Bins keys on CPU threads in one step, with a counter for each thread and bin.
//
// That is faster than a sort if the cache holds what is written: where there are few keys or bins,
// or where neighbours have nearly the same bin, as particles have from one step to the next.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/operands/call.hpp>
#include <tilework/sort/engine/cpu/tuning.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>

namespace tilework::detail::sorting::on_cpu {

/// Whether nearly all of a few probes find a key close to the next.
inline bool neighbours_are_close(const std::uint32_t* keys, std::size_t size) {
  constexpr std::size_t probes = 64;
  std::size_t close = 0;
  for (std::size_t i = 0; i < probes && size > probes; ++i) {
    const std::uint32_t* const pair = keys + (size - 1) / probes * i;
    close +=
        std::max(pair[0], pair[1]) - std::min(pair[0], pair[1]) < CpuTuning::most_buckets ? 1 : 0;
  }
  return close > probes * 7 / 8;
}

/// How many threads should count, or 0 if a sort is better.
template <class Exec>
int counting_workers(const Exec& exec, const std::uint32_t* keys, std::size_t size,
                     std::size_t bins) {
  if (size > UINT32_MAX) return 0;
  const int all = workers_for(exec, size, CpuTuning::least_for_a_thread);
  // The counters take no more memory than a sort would.
  const int workers = int(std::min<std::size_t>(all, 2 * size / bins));
  if (2 * workers < all) return 0;
  const bool is_cached =
      size <= CpuTuning::most_counted_keys || bins <= CpuTuning::most_counted_bins;
  return is_cached || neighbours_are_close(keys, size) ? workers : 0;
}

/// Each key is below `offsets.size`.
template <class Exec, class Offsets, class Index>
void bin_by_counting(Call<Exec>& call, int workers, const std::uint32_t* keys,
                     const Offsets& offsets, Index* order) {
  const Range all_keys{0, call.length()};
  const Range all_bins{0, offsets.size};
  auto* const counters = call.scratch().template take<std::uint32_t>(workers * offsets.size);
  auto* const totals = call.scratch().template take<std::size_t>(workers);
  const auto counters_of = [&](int worker) { return counters + worker * offsets.size; };
  const auto each = [&](Range all, const auto& body) {
    for_each_worker(call.exec(), call.label(), workers,
                    [&](int worker) { body(worker, all.share(worker, workers)); });
  };

  each(all_keys, [&](int worker, Range own) {
    std::uint32_t* const counts = counters_of(worker);
    std::fill_n(counts, offsets.size, 0);
    for (std::size_t i = own.begin; i < own.end; ++i) ++counts[keys[i]];
  });
  each(all_bins, [&](int worker, Range own) {
    std::uint32_t total = 0;
    for (int other = 0; other < workers; ++other) {
      total = std::accumulate(counters_of(other) + own.begin, counters_of(other) + own.end, total);
    }
    totals[worker] = total;
  });
  each(all_bins, [&, workers](int worker, Range own) {
    auto place = std::uint32_t(std::accumulate(totals, totals + worker, std::size_t{0}));
    for (std::size_t bin = own.begin; bin < own.end; ++bin) {
      offsets(bin) = static_cast<element_of<Offsets>>(place);
      for (int other = 0; other < workers; ++other)
        place += std::exchange(counters_of(other)[bin], place);
    }
  });
  each(all_keys, [&](int worker, Range own) {
    std::uint32_t* const places = counters_of(worker);
    for (std::size_t i = own.begin; i < own.end; ++i) {
      Index* const place = order + places[keys[i]]++;
      cpu::prefetch<cpu::Level::first>(place);
      *place = static_cast<Index>(i);
    }
  });
}

}  // namespace tilework::detail::sorting::on_cpu
