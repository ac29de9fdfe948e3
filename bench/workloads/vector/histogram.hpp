// The problem of the workload that counts a vector's elements in equal bins.
#pragma once

#include <tilework/bench.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tilework::bench::vectors {

/// Whole numbers from 0 up to `high`. A bin's width is a power of two, so no peer's rounding can
/// move a number across an edge.
template <class Exec, class T>
struct Histogram {
  static constexpr int bin_width = 64;

  Exec exec;
  Case c;
  int bins = static_cast<int>(c.integer("bins"));
  int high = bins * bin_width;
  Random value{1, 0, high - 1};
  Array<Exec, T> values = random_array<T>(exec, c.size, value);
  Array<Exec, u32> counts = array<u32>(exec, bins);

  void reset() { spoil(counts); }

  std::string check() const {
    std::vector<u32> expected(bins);
    for (std::size_t i = 0; i < c.size; ++i) ++expected[value(i) / bin_width];
    return check_each(counts, [&](std::size_t bin) { return expected[bin]; });
  }
};

using HistogramWorkload = Workload<Histogram, f32, i32>;

}  // namespace tilework::bench::vectors
