// Medians of 7 or more on CPU threads: of bytes by histograms, and of other types by sorting.
#pragma once

#include <tilework/hardware/sorting_network.hpp>
#include <tilework/image/engine/cpu/column_histograms.hpp>
#include <tilework/image/engine/cpu/executor.hpp>
#include <tilework/image/engine/large_median.hpp>

#include <memory>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// The rows of one channel that the windows of `part` reach, and the row above them.
template <class T>
auto channel_rows(const LargeMedian<T>& median, const Rect& part, int c) {
  auto plane = median.in.template as<const T, 1>();
  plane.data += c * plane.channel_stride;
  plane.channel_stride = plane.channel_count = 1;
  const int radius = median.size / 2;
  const Columns reached{part.column - radius, part.columns + 2 * radius};
  using Rows = SurfaceRows<decltype(plane), 1>;
  return Ring<Rows, true>({plane, {plane, {median.border, double(median.outside)}, reached}},
                          {0, radius + 1}, reached.count);
}

inline void median_of_channel(const LargeMedian<std::uint8_t>& median, const Rect& part, int c) {
  auto rows = channel_rows(median, part, c);
  const auto histograms = std::make_unique<ColumnHistograms>(median.size, part.columns);
  const int radius = median.size / 2;
  for (int y = part.row; y < part.row + part.rows; ++y) {
    const auto window = rows.window(y);
    if (y == part.row) {
      for (int dy = -radius; dy <= radius; ++dy) histograms->add(window.address(0, dy));
    } else {
      histograms->exchange(window.address(0, -radius - 1), window.address(0, radius));
    }
    histograms->find_medians(&median.out.at(part.column, y, c), median.out.column_stride);
  }
}

/// Stores a vector of medians of 7 by 7, each from a sort of its own window.
template <class Window, class T, std::size_t... Tap>
TILEWORK_ROW_LOOP void sort_windows(const Window& window, T* medians, std::index_sequence<Tap...>) {
  using Values = cpu::Simd<T>;
  Values values[] = {cpu::load<Values>(window.address(Tap % 7, int{Tap / 7} - 3))...};
  decltype(Values{} < Values{}) has_nan{};
  if constexpr (std::is_floating_point_v<T>) {
    // As integers, which holds under any compiler flag. A network may lose a NaN.
    using Bits = std::make_signed_t<sorting::Unsigned<sizeof(T)>>;
    const auto infinity = static_cast<Bits>(order_of<T>().infinity);
    has_nan = (((cpu::Simd<Bits>(values[Tap]) & highest<Bits>) > infinity) | ...);
  }
  cpu::sort_lanes<sizeof...(Tap)>(values);
  // All ones are a NaN.
  cpu::store(medians, decltype(has_nan)(values[sizeof...(Tap) / 2]) | has_nan);
}

template <class T>
void median_of_channel(const LargeMedian<T>& median, const Rect& part, int c) {
  static_assert(largest_median<T> == 7);
  constexpr int lanes = cpu::simd_bytes / sizeof(T);
  auto rows = channel_rows(median, part, c);
  std::vector<T> medians(part.columns + lanes);
  for (int y = part.row; y < part.row + part.rows; ++y) {
    const auto window = rows.window(y);
    for (int x = 0; x < part.columns; x += lanes) {
      sort_windows(window.moved(x, x), &medians[x], std::make_index_sequence<7 * 7>{});
    }
    for (int x = 0; x < part.columns; ++x) median.out.at(part.column + x, y, c) = medians[x];
  }
}

template <class Exec, class T>
void median_on_cpu(const Exec& exec, const LargeMedian<T>& median) {
  constexpr int widest = sizeof(T) == 1 ? ColumnHistograms::most_columns : 1024;
  // A median takes as long as a simple filter does for this many bytes.
  constexpr std::size_t cost = 32;
  const auto& out = median.out;
  for_each_part(exec, median_label, out.width, out.height, widest,
                out.pixels() * out.channel_count * cost, [&](const Rect& part) {
                  for (int c = 0; c < out.channel_count; ++c) median_of_channel(median, part, c);
                });
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
