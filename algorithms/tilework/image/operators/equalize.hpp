// Histogram equalisation.
#pragma once

#include <tilework/image/engine/counting.hpp>

namespace tilework::image {
namespace detail {

/// Bins are summed in groups of this many, so that no thread adds up more than two groups' worth.
template <class T>
inline constexpr int bin_group = 1 << 4 * sizeof(T);

template <class T>
struct SumGroup {
  Counts counts;
  Counts groups;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int group, int c) const {
    std::uint64_t total = 0;
    for (int i = 0; i < bin_group<T>; ++i) total += counts.at(group * bin_group<T> + i, c);
    groups.at(group, c) = total;
  }
};

/// The darkest value that occurs becomes 0, and the others their share of the remaining pixels.
template <class T>
struct EqualizeGroup {
  Counts counts;
  Counts groups;
  Surface<T, 1> table;
  std::int64_t pixels;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int group, int c) const {
    constexpr int size = bin_group<T>;
    if (groups.at(group, c) == 0) return;
    int darkest = 0;
    while (groups.at(darkest / size, c) == 0) darkest += size;
    while (counts.at(darkest, c) == 0) ++darkest;
    const auto first = static_cast<std::int64_t>(counts.at(darkest, c));
    const float scale = float{highest<T>} / float(greater<std::int64_t>(pixels - first, 1));
    std::int64_t below = -first;
    for (int i = 0; i < group; ++i) below += groups.at(i, c);
    for (int value = group * size; value < (group + 1) * size; ++value) {
      below += counts.at(value, c);
      table.at(value, c) = first == pixels ? T(value) : saturate<T>(float(below) * scale);
    }
  }
};

template <class T>
struct LookUp : Pointwise {
  static constexpr bool looks_up = true;
  static constexpr bool ignores_place = true;

  Surface<T, 1> table;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& window) const {
    auto pixel = window(0, 0);
    for (int c = 0; c < channels_of<decltype(pixel)>; ++c) {
      channel(pixel, c) = table.data[c * ValueBins<T>::count + channel(pixel, c)];
    }
    return pixel;
  }
};

template <class T>
inline constexpr bool is_table_look_up<LookUp<T>> = true;

struct Equalize : Global {
  template <class T>
  using Result = T;

  template <class Pipeline, class Input, class Output>
  void run(Pipeline& pipeline, const Input& input, const Output& destination) const {
    using T = typename Input::Scalar;
    constexpr const char* label = "tilework::image::equalize";
    const Counts counts = count_bins(pipeline, input, ValueBins<T>{});
    const Counts groups =
        temporary<std::uint64_t, 1>(pipeline.scratch(), bin_group<T>, counts.height);
    const auto table = temporary<T, 1>(pipeline.scratch(), counts.width, counts.height);
    for_each_pixel(pipeline.exec(), label, groups.width, groups.height,
                   SumGroup<T>{counts, groups});
    for_each_pixel(pipeline.exec(), label, groups.width, groups.height,
                   EqualizeGroup<T>{counts, groups, table, std::int64_t(input.pixels())});
    pipeline.write(pipeline.stage(LookUp<T>{{}, table}, pipeline.boundary(), input), destination);
  }
};

}  // namespace detail

/// Spreads the values of each channel of a u8 or u16 image evenly over the type's range, as
/// OpenCV's `equalizeHist` does. A constant channel stays as it is.
inline auto equalize() { return detail::Equalize{}; }

}  // namespace tilework::image
