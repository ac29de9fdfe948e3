// Canny's edge detector.
//
// Two fused stages label each pixel. Weak pixels that touch are then joined into sets, and a set
// that touches a strong pixel is an edge. That takes three kernels, however long the edges are.
#pragma once

#include <tilework/image/engine/job.hpp>
#include <tilework/image/operators/derivatives.hpp>

#include <cmath>

namespace tilework::image {
namespace detail {

enum EdgeLabel : std::uint8_t { no_edge = 0, weak_edge = 1, strong_edge = 255 };
enum Sector : std::int16_t { across_sector, down_sector, falling_sector, rising_sector };

/// Four times the gradient's magnitude, plus the `Sector` of its direction.
struct MagnitudeAndSector : Local<1> {
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION std::int16_t operator()(const Window& w) const {
    constexpr int tangent = 13573;  // Of 22.5 degrees, times 2^15.
    const std::int16_t dx = SobelX{}(w);
    const std::int16_t dy = SobelY{}(w);
    const std::int16_t x = absolute(dx);
    const std::int16_t y = absolute(dy);
    // The product is whole only for x = 0, where a sector matters only if y is larger anyway.
    const auto shallow = static_cast<std::int16_t>(std::int16_t(2 * x) * tangent >> 16);
    const Sector diagonal = (dx ^ dy) < 0 ? rising_sector : falling_sector;
    const Sector steep = y > std::int16_t(shallow + 2 * x) ? down_sector : diagonal;
    return static_cast<std::int16_t>(4 * (x + y) + (y <= shallow ? across_sector : steep));
  }
};

/// Keeps the pixels whose gradient is largest along its own direction.
struct LabelRidge : Local<1> {
  std::int16_t low;
  std::int16_t high;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION std::uint8_t operator()(const Window& w) const {
    using Code = std::int16_t;
    const Code sector = w(0, 0) & 3;
    const auto pick = [&](Code across, Code down, Code falling, Code rising) -> Code {
      const Code straight = sector == across_sector ? across : down;
      const Code diagonal = sector == falling_sector ? falling : rising;
      return (sector < falling_sector ? straight : diagonal) >> 2;
    };
    const Code own = w(0, 0) >> 2;
    const Code before = pick(w(-1, 0), w(0, -1), w(-1, -1), w(1, -1));
    // Of two equal neighbours in a row or a column, the first one stays.
    const Code after = pick(w(1, 0) - 4, w(0, 1) - 4, w(1, 1), w(-1, 1));
    const EdgeLabel label = own > high ? strong_edge : weak_edge;
    return own > greater(low, greater(before, after)) ? label : no_edge;
  }
};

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

struct Canny : Global {
  template <class T>
  using Result = T;
  static constexpr int channels = 1;

  LabelRidge ridge;

  template <class Work, class Input, class Output>
  void run(Work& job, const Input& input, const Output& destination) const {
    static_assert(std::is_same_v<typename Input::Scalar, std::uint8_t> && Input::channels == 1,
                  "Canny takes one channel of u8.");
    constexpr const char* label = "tilework::image::canny";
    if (input.pixels() >= highest<std::uint32_t>) {
      refuse("image::canny", "the image has " + std::to_string(input.pixels()) +
                                 " pixels, but the limit is 2^32 - 2");
    }
    job.template write_whole<std::uint8_t, 1>(
        input.width, input.height, destination, [&](const auto& out) {
          const auto gradient = job.stage(MagnitudeAndSector{}, job.boundary(), input);
          job.write(job.stage(ridge, {Border::constant, 0}, gradient), destination_of(out));
          const EdgeSets sets{out,
                              job.scratch().template get<std::uint32_t>(label, input.pixels() + 1)};
          const int runs = divide_up(out.width, Hysteresis<0>::run);
          for_each_pixel(job.exec(), label, runs, out.height, Hysteresis<0>{sets});
          for_each_pixel(job.exec(), label, runs, out.height, Hysteresis<1>{sets});
          for_each_pixel(job.exec(), label, runs, out.height, Hysteresis<2>{sets});
        });
  }
};

}  // namespace detail

/// 255 on the edges of a grey u8 image and 0 elsewhere, as OpenCV's `Canny` finds them. The
/// thresholds are on |sobel_x| + |sobel_y|: an edge is above `low`, and somewhere above `high`.
inline detail::Canny canny(double low, double high) {
  if (!(low >= 0 && low <= high)) {
    detail::refuse("image::canny", "the thresholds are " + std::to_string(low) + " and " +
                                       std::to_string(high) +
                                       ", but must be 0 or more, and the lower one first");
  }
  return {{},
          {{}, saturate<std::int16_t>(std::floor(low)), saturate<std::int16_t>(std::floor(high))}};
}

}  // namespace tilework::image
