// Medians of 7 or more on a GPU, found bit by bit from the top.
//
// A team splits its tile into planes, one for each bit of the pixels, with a word to a row. A
// thread keeps a mask of the pixels of its window that may still be the median, and counts those of
// them that have the next bit. So one instruction looks at up to 32 pixels.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/image/engine/large_median.hpp>

namespace tilework::image::detail {

/// For one channel of a tile, and windows of at most `Largest` by `Largest`.
template <class T, int Largest>
struct MedianTeam {
  using Bits = typename LargeMedian<T>::Bits;

  static constexpr int threads = 128;
  static constexpr int columns = 32;
  static constexpr int rows = 32;

  /// The bits that a row of a window takes in a word, and the words of a window.
  static constexpr int row_bits = Largest < 8 ? 8 : Largest < 16 ? 16 : 32;
  static constexpr int rows_in_word = 32 / row_bits;
  static constexpr int words = divide_up(Largest, rows_in_word);
  /// A thread takes this many windows at a time, one below the other, which share their rows.
  static constexpr int stacked = 2 * rows_in_word;

  /// The plane after those of the bits marks NaNs.
  static constexpr int nan_plane = LargeMedian<T>::bit_count;
  static constexpr int planes = nan_plane + (std::is_floating_point_v<T> ? 1 : 0);

  struct Planes {
    std::uint64_t row[planes][rows + words * rows_in_word - 1];
  };

  LargeMedian<T> median;
  unsigned tiles_across;

  /// Fills the planes with 64 columns of channel `c`, from (`left`, `top`) on.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void split(const Team& team, Planes& tile, int left, int top,
                                         int c) const {
    constexpr int width = Team::Warp::width;
    constexpr int steps = 64 / width;
    const auto warp = team.warp();
    int xs[steps];
    TILEWORK_UNROLL
    for (int step = 0; step < steps; ++step) {
      xs[step] = border_index(left + step * width + warp.lane, median.in.width, median.border);
    }
    TILEWORK_NO_UNROLL
    for (int j = team.warp_index(); j < rows + median.size - 1; j += threads / width) {
      const int y = border_index(top + j, median.in.height, median.border);
      Bits keys[steps];
      TILEWORK_UNROLL
      for (int step = 0; step < steps; ++step) {
        keys[step] =
            median.order.bits((xs[step] | y) < 0 ? median.outside : median.in.at(xs[step], y, c));
      }
      TILEWORK_UNROLL
      for (int plane = 0; plane < planes; ++plane) {
        std::uint64_t row = 0;
        TILEWORK_UNROLL
        for (int step = 0; step < steps; ++step) {
          row |= warp.ballot(is_in_plane(keys[step], plane)) << step * width;
        }
        if (warp.lane == 0) tile.row[plane][j] = row;
      }
    }
  }

  /// The key of every NaN is all ones.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_in_plane(Bits key, int plane) {
    return plane == nan_plane ? key == sorting::all_bits<Bits> : (key & Bits{1} << plane) != 0;
  }

  /// The pixels of a window that lie in its word `j`.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t window_mask(int j) const {
    std::uint32_t mask = 0;
    TILEWORK_UNROLL
    for (int k = 0; k < rows_in_word; ++k) {
      if (j * rows_in_word + k < median.size) mask |= ((1U << median.size) - 1) << k * row_bits;
    }
    return mask;
  }

  /// The medians of the windows whose first pixels lie at (`x`, `y`) of the tile, and below that.
  KOKKOS_FORCEINLINE_FUNCTION void select(const Planes& tile, int x, int y,
                                          T (&medians)[stacked]) const {
    constexpr int reached = stacked + words * rows_in_word - 1;
    std::uint32_t candidates[stacked][words];
    int above[stacked];  // The candidates that the median is below.
    Bits found[stacked];
    bool has_nan[stacked];
    TILEWORK_UNROLL
    for (int k = 0; k < stacked; ++k) {
      TILEWORK_UNROLL
      for (int j = 0; j < words; ++j) candidates[k][j] = window_mask(j);
      above[k] = median.half(), found[k] = 0, has_nan[k] = false;
    }
    TILEWORK_NO_UNROLL
    for (int plane = planes - 1; plane >= 0; --plane) {
      std::uint32_t ending_at[reached];
      std::uint32_t word = 0;
      TILEWORK_UNROLL
      for (int j = 0; j < reached; ++j) {
        const auto row = static_cast<std::uint32_t>(tile.row[plane][y + j] >> x);
        ending_at[j] = word = rows_in_word == 1 ? row : bytes_from(word, row, row_bits / 8);
      }
      TILEWORK_UNROLL
      for (int k = 0; k < stacked; ++k) {
        const auto bits = [&](int j) { return ending_at[k + (j + 1) * rows_in_word - 1]; };
        int ones = 0;
        TILEWORK_UNROLL
        for (int j = 0; j < words; ++j) ones += count_bits(candidates[k][j] & bits(j));
        if (planes > nan_plane && plane == nan_plane) {
          has_nan[k] = ones != 0;
          continue;
        }
        const std::uint32_t is_zero = ones <= above[k] ? ~0U : 0U;
        above[k] -= ones & is_zero;
        found[k] = 2 * found[k] + (is_zero + 1);
        TILEWORK_UNROLL
        for (int j = 0; j < words; ++j) candidates[k][j] &= bits(j) ^ is_zero;
      }
    }
    TILEWORK_UNROLL
    for (int k = 0; k < stacked; ++k) {
      medians[k] = has_nan[k] ? not_a_number<T> : static_cast<T>(median.order.key(found[k]));
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const unsigned channels = median.in.channel_count;
    const int c = team.index % channels;
    const int left = team.index / channels % tiles_across * columns;
    const int top = team.index / channels / tiles_across * rows;
    auto& tile = team.template shared<Planes>();
    split(team, tile, left - median.size / 2, top - median.size / 2, c);
    team.barrier();
    const int x = unsigned(team.rank) % columns;
    if (left + x >= median.out.width) return;
    const int end = lesser(median.out.height - top, int{rows});
    TILEWORK_NO_UNROLL
    for (int y = unsigned(team.rank) / columns * stacked; y < end;
         y += threads / columns * stacked) {
      T medians[stacked];
      select(tile, x, y, medians);
      T* const first = &median.out.at(left + x, top + y, c);
      TILEWORK_UNROLL
      for (int k = 0; k < stacked; ++k) {
        if (y + k < end) first[k * median.out.row_stride] = medians[k];
      }
    }
  }
};

/// Queues the first kernel that takes the size, from that for `Largest` on.
template <int Largest = 7, class Exec, class T>
void median_on_gpu(const Exec& exec, const LargeMedian<T>& median) {
  if constexpr (Largest < largest_median<T>) {
    constexpr int next = Largest + (Largest < 15 ? 4 : 8);
    if (median.size > Largest) return median_on_gpu<next>(exec, median);
  }
  using Kernel = MedianTeam<T, Largest>;
  const auto& out = median.out;
  const int across = divide_up(out.width, Kernel::columns);
  launch_teams<Kernel::threads, 4>(exec, median_label,
                                   across * divide_up(out.height, Kernel::rows) * out.channel_count,
                                   Kernel{median, static_cast<unsigned>(across)});
}

}  // namespace tilework::image::detail
