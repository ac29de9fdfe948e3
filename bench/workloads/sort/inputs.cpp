// Makes the keys and the segments of the sort workloads, each element from its index alone.
#include <algorithm>
#include <cmath>

#include "items.hpp"

namespace tilework::bench::sort {
namespace {

/// In the order of the axis' choices.
enum class Distribution {
  uniform,
  normal,
  zipf,
  few_distinct,
  equal,
  sorted,
  reversed,
  nearly_sorted,
  morton
};

struct FillKey {
  static constexpr u64 middle = u64{1} << 63U;
  /// A floating-point key of 1 is this far above the middle of the range.
  static constexpr double unit = 0x1p60;

  Items items;
  Distribution distribution;
  std::size_t bins;

  KOKKOS_FUNCTION void operator()(std::size_t i) const {
    if (distribution == Distribution::zipf) {
      // The numbers from 0 on, of which k is drawn in proportion to about 1 / (k + 1).
      const auto rank = static_cast<u64>(std::pow(double(items.size) + 1, fraction(i, 0))) - 1;
      store(i, bins != 0 ? rank % bins : rank, double(rank));
    } else {
      const u64 place = place_in_range(i);
      const u64 integer = items.keys.is_wide ? place : place >> 32U;
      store(i, bins != 0 ? integer * bins >> 32U : integer, double(i64(place - middle)) / unit);
    }
    if (items.values.data != nullptr) items.values.at<u32>(i) = static_cast<u32>(i);
  }

  KOKKOS_FUNCTION void store(std::size_t i, u64 integer, double real) const {
    const Column& keys = items.keys;
    if (keys.is_floating && keys.is_wide) keys.at<f64>(i) = real;
    if (keys.is_floating && !keys.is_wide) keys.at<f32>(i) = static_cast<f32>(real);
    if (!keys.is_floating && keys.is_wide) keys.at<u64>(i) = integer;
    if (!keys.is_floating && !keys.is_wide) keys.at<u32>(i) = static_cast<u32>(integer);
  }

  KOKKOS_FUNCTION static u64 draw(u64 i, u64 stream) { return scramble(i + (stream << 48U)); }

  /// Above 0 and below 1.
  KOKKOS_FUNCTION static double fraction(u64 i, u64 stream) {
    return (double(draw(i, stream) >> 24U) + 0.5) * 0x1p-40;
  }

  /// Where a key lies in the range of its type, as a share of 2^64.
  KOKKOS_FUNCTION u64 place_in_range(u64 i) const {
    const u64 step = ~u64{0} / items.size;
    switch (distribution) {
      case Distribution::normal: {
        const double radius = std::sqrt(-2 * std::log(fraction(i, 0)));
        return middle + u64(i64(unit * radius * std::cos(6.283185307179586 * fraction(i, 1))));
      }
      case Distribution::few_distinct:
        return draw(draw(i, 0) % 16, 1);
      case Distribution::equal:
        return draw(0, 1);
      case Distribution::sorted:
        return i * step;
      case Distribution::reversed:
        return (items.size - 1 - i) * step;
      case Distribution::nearly_sorted:
        return draw(i, 1) % 100 == 0 ? draw(i, 0) : i * step;
      case Distribution::morton:
        return morton_code(i) << 1U;
      default:
        return draw(i, 0);
    }
  }

  /// Of a point in one of 64 bell-shaped clusters, each a sixteenth as wide as the cube.
  KOKKOS_FUNCTION static u64 morton_code(u64 i) {
    constexpr u64 side = 1U << 21U;
    constexpr u64 quarter = side / 16 / 4;
    const u64 cluster = draw(i, 0) % 64;
    u64 code = 0;
    for (unsigned axis = 0; axis < 3; ++axis) {
      u64 coordinate = draw(cluster, 1 + axis) % (side - 4 * quarter);
      const u64 bits = draw(i, 4 + axis);
      for (unsigned part = 0; part < 4; ++part) coordinate += (bits >> 16 * part) % quarter;
      for (unsigned bit = 0; bit < 21; ++bit) code |= (coordinate >> bit & 1U) << (3 * bit + axis);
    }
    return code;
  }
};

/// One segment starts in each stretch of `length` keys, and the middle one is longer by `huge`.
struct FillOffset {
  Segmentation segments;
  std::size_t size;
  std::size_t length;
  std::size_t huge;

  KOKKOS_FUNCTION void operator()(std::size_t s) const {
    const std::size_t start =
        s * length + scramble(s) % length + (s > segments.count / 2 ? huge : 0);
    segments.offsets[s] = static_cast<int>(s == 0 ? 0 : s == segments.count ? size : start);
  }
};

std::size_t keys_of_huge_segment(const Case& c) {
  return c.text("shape") == "one_huge" ? c.size / 2 : 0;
}

}  // namespace

Axis distribution_axis() {
  return Axis::choice("distribution", {"uniform", "normal", "zipf", "few_distinct", "equal",
                                       "sorted", "reversed", "nearly_sorted", "morton"});
}

void fill(const Items& items, const Case& c, std::size_t bins) {
  const auto names = distribution_axis().choices;
  const auto number = std::find(names.begin(), names.end(), c.text("distribution")) - names.begin();
  for_each_on(items.on_device, items.size, FillKey{items, static_cast<Distribution>(number), bins});
}

std::size_t segment_count(const Case& c) {
  return std::max<std::size_t>((c.size - keys_of_huge_segment(c)) / c.integer("length"), 1);
}

void fill_offsets(bool on_device, const Segmentation& segments, const Case& c) {
  const auto length = static_cast<std::size_t>(c.integer("length"));
  for_each_on(on_device, segments.count + 1,
              FillOffset{segments, c.size, length, keys_of_huge_segment(c)});
}

void copy_bytes(bool on_device, void* to, const void* from, std::size_t bytes) {
  on_side(on_device, [&](const auto& exec) {
    using Space = typename std::remove_cvref_t<decltype(exec)>::memory_space;
    using To = Kokkos::View<char*, Space, Kokkos::MemoryUnmanaged>;
    using From = Kokkos::View<const char*, Space, Kokkos::MemoryUnmanaged>;
    Kokkos::deep_copy(exec, To(static_cast<char*>(to), bytes),
                      From(static_cast<const char*>(from), bytes));
  });
}

}  // namespace tilework::bench::sort
