// Keeps the weak pixels of an edge map that a path of weak ones joins to a strong one.
//
// CPUs flood from the strong pixels. Elsewhere weak pixels that touch are joined into sets. Either
// takes three kernels, however long the edges are.
#pragma once

#include <tilework/image/engine/job.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

namespace tilework::image::detail {

enum EdgeLabel : std::uint8_t { no_edge = 0, weak_edge = 1, strong_edge = 255 };

/// Disjoint sets of weak pixels that many threads join at once. Each points to a smaller number, so
/// 0, which stands for all strong pixels, is always a root.
struct EdgeSets {
  Surface<std::uint8_t, 1> labels;
  std::uint32_t* parents;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t number(int x, int y) const {
    return 1 + std::uint32_t(y) * labels.width + x;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t root(std::uint32_t node) const {
    volatile std::uint32_t* links = parents;
    while (node != 0) {
      const std::uint32_t parent = links[node];
      if (parent == node || parent == 0) return parent;
      const std::uint32_t next = links[parent];
      if (next != parent) links[node] = next;  // Any ancestor will do, so threads may race here.
      node = next;
    }
    return 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void join(std::uint32_t a, std::uint32_t b) const {
    for (a = root(a), b = root(b); a != b; a = root(a), b = root(b)) {
      const std::uint32_t larger = greater(a, b);
      if (Kokkos::atomic_compare_exchange(parents + larger, larger, lesser(a, b)) == larger) return;
    }
  }

  /// The first weak neighbour before a pixel, or 0 if it has a strong one, or else itself.
  KOKKOS_FORCEINLINE_FUNCTION void start(int x, int y) const {
    std::uint32_t parent = number(x, y);
    for_each_neighbour(x, y, 9, [&](std::uint8_t label, std::uint32_t other) {
      parent = lesser(parent, label == strong_edge ? 0 : label == weak_edge ? other : parent);
    });
    parents[number(x, y)] = parent;
  }

  KOKKOS_FORCEINLINE_FUNCTION void connect(int x, int y) const {
    for_each_neighbour(x, y, 4, [&](std::uint8_t label, std::uint32_t other) {
      if (label == weak_edge) join(number(x, y), other);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void decide(int x, int y) const {
    labels.row(y)[x] = root(number(x, y)) == 0 ? strong_edge : no_edge;
  }

  /// Visits the first `count` pixels of the 3 by 3 square around (x, y) that are in the image.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_neighbour(int x, int y, int count,
                                                      const Visit& visit) const {
    TILEWORK_UNROLL_TAPS
    for (int k = 0; k < count; ++k) {
      const int i = x + k % 3 - 1;
      const int j = y + k / 3 - 1;
      if (is_inside(i, labels.width) && is_inside(j, labels.height))
        visit(labels.row(j)[i], number(i, j));
    }
  }
};

/// One of the three kernels, for the weak pixels in a run of a row.
template <int Step>
struct Hysteresis {
  static constexpr int run = 8;

  EdgeSets sets;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int group, int y) const {
    const std::uint8_t* labels = sets.labels.row(y) + group * run;
    const int count = lesser(int{run}, sets.labels.width - group * run);
    std::uint64_t bytes = 0;
    if (count == run) {
      memcpy(&bytes, labels, run);
    } else {
      for (int i = 0; i < count; ++i) bytes |= std::uint64_t{labels[i]} << 8 * i;
    }
    for (auto weak = bytes & ~(bytes >> 1) & 0x0101010101010101; weak != 0; weak &= weak - 1) {
      const int x = group * run + lowest_bit(weak) / 8;
      if constexpr (Step == 0) sets.start(x, y);
      if constexpr (Step == 1) sets.connect(x, y);
      if constexpr (Step == 2) sets.decide(x, y);
    }
  }
};

/// The steps of one CPU thread, on its band of rows. A flood may leave the band.
class EdgeFlood {
 public:
  EdgeFlood(const Surface<std::uint8_t, 1>& labels, int top, int bottom)
      : labels_(labels), top_(top), bottom_(bottom) {}

  /// Notes the weak pixels that touch a strong one.
  void find_seeds() {
    const int width = labels_.width;
    std::vector<std::uint8_t> buffer(2 * std::size_t(width) + 2);
    std::uint8_t* const columns = buffer.data() + 1;
    std::uint8_t* const is_seed = columns + width + 1;
    for (int y = top_; y < bottom_; ++y) {
      const std::uint8_t* above = labels_.row(std::max(y - 1, 0));
      const std::uint8_t* own = labels_.row(y);
      const std::uint8_t* below = labels_.row(std::min(y + 1, labels_.height - 1));
      for (int x = 0; x < width; ++x) columns[x] = above[x] | own[x] | below[x];
      for (int x = 0; x < width; ++x) {
        const std::uint8_t around = columns[x - 1] | columns[x] | columns[x + 1];
        is_seed[x] = (around == strong_edge) & (own[x] == weak_edge);
      }
      for (int x = 0; const void* seed = std::memchr(is_seed + x, 1, width - x); ++x) {
        x = static_cast<int>(static_cast<const std::uint8_t*>(seed) - is_seed);
        pending_.push_back({x, y});
      }
    }
  }

  /// Two threads may reach a pixel at once, and then both go on from it.
  void flood() {
    const auto labels = labels_;
    const auto label = [&](int x, int y) { return std::atomic_ref(labels.row(y)[x]); };
    for (const auto& [x, y] : pending_) label(x, y).store(strong_edge, std::memory_order_relaxed);
    while (!pending_.empty()) {
      const Place from = pending_.back();
      pending_.pop_back();
      for (int y = std::max(from.y - 1, 0); y < std::min(from.y + 2, labels.height); ++y) {
        for (int x = std::max(from.x - 1, 0); x < std::min(from.x + 2, labels.width); ++x) {
          if (label(x, y).load(std::memory_order_relaxed) != weak_edge) continue;
          label(x, y).store(strong_edge, std::memory_order_relaxed);
          pending_.push_back({x, y});
        }
      }
    }
  }

  void drop_the_rest() {
    const int width = labels_.width;
    for (int y = top_; y < bottom_; ++y) {
      std::uint8_t* row = labels_.row(y);
      for (int x = 0; x < width; ++x) row[x] = row[x] == strong_edge ? strong_edge : no_edge;
    }
  }

 private:
  struct Place {
    int x;
    int y;
  };

  Surface<std::uint8_t, 1> labels_;
  int top_;
  int bottom_;
  alignas(cpu::line_bytes) std::vector<Place> pending_;
};

template <class Work>
void settle_weak_edges(Work& job, const char* label, const Surface<std::uint8_t, 1>& labels) {
  using Exec = std::remove_cvref_t<decltype(job.exec())>;
  const std::size_t pixels = std::size_t(labels.width) * labels.height;
  if constexpr (executor_for<Exec> == Executor::cpu) {
    const std::int64_t workers = workers_for(job.exec(), pixels, 1 << 14);
    std::vector<EdgeFlood> bands;
    bands.reserve(workers);
    for (std::int64_t band = 0; band < workers; ++band) {
      bands.emplace_back(labels, labels.height * band / workers,
                         labels.height * (band + 1) / workers);
    }
    for (const auto step : {&EdgeFlood::find_seeds, &EdgeFlood::flood, &EdgeFlood::drop_the_rest}) {
      for_each_worker(job.exec(), label, workers, [&](int band) { (bands[band].*step)(); });
    }
  } else {
    const EdgeSets sets{labels, job.scratch().template get<std::uint32_t>(label, pixels + 1)};
    const int runs = divide_up(labels.width, Hysteresis<0>::run);
    for_each_pixel(job.exec(), label, runs, labels.height, Hysteresis<0>{sets});
    for_each_pixel(job.exec(), label, runs, labels.height, Hysteresis<1>{sets});
    for_each_pixel(job.exec(), label, runs, labels.height, Hysteresis<2>{sets});
  }
}

}  // namespace tilework::image::detail
