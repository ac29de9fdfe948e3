// Keeps the weak pixels of an edge map that a path of weak ones joins to a strong one.
//
// CPUs flood from the strong pixels. Elsewhere weak pixels that touch are joined into sets. Either
// takes three kernels, however long the edges are.
#pragma once

#include <tilework/image/engine/cpu/edge_flood.hpp>
#include <tilework/image/engine/disjoint_sets.hpp>
#include <tilework/image/engine/plain_executor.hpp>

#include <cstring>

namespace tilework::image::detail {

/// Sets of weak pixels. Node 0 stands for all strong pixels.
struct EdgeSets : DisjointSets<std::uint32_t*, Joined::at_once> {
  Surface<std::uint8_t, 1> labels;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t number(int x, int y) const {
    return 1 + std::uint32_t(y) * labels.width + x;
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
      __builtin_memcpy(&bytes, labels, run);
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

template <class Pipeline>
void settle_weak_edges(Pipeline& pipeline, const char* label,
                       const Surface<std::uint8_t, 1>& labels) {
  const auto& exec = pipeline.exec();
  if constexpr (Pipeline::executor == Executor::cpu) {
    flood_edges(exec, label, labels);
  } else {
    const EdgeSets sets{{pipeline.scratch().template take<std::uint32_t>(labels.pixels() + 1)},
                        labels};
    const int runs = divide_up(labels.width, Hysteresis<0>::run);
    for_each_pixel(exec, label, runs, labels.height, Hysteresis<0>{sets});
    for_each_pixel(exec, label, runs, labels.height, Hysteresis<1>{sets});
    for_each_pixel(exec, label, runs, labels.height, Hysteresis<2>{sets});
  }
}

}  // namespace tilework::image::detail
