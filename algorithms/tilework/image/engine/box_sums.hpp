// Means of squares of any size, at a cost for each pixel that does not grow with it.
#pragma once

#include <tilework/image/engine/integrate.hpp>

namespace tilework::image::detail {

inline constexpr const char* box_label = "tilework::image::box";

/// Whether the sum of a square of `T` is an exact 32-bit integer.
template <class T>
KOKKOS_INLINE_FUNCTION constexpr bool has_small_sums(std::int64_t size) {
  return std::is_integral_v<T> && sizeof(T) <= 2 &&
         size * size <= highest<std::int32_t> >> 8 * lesser<std::size_t>(sizeof(T), 2);
}

/// The product is a `T` once rounded, which adding 1.5·2^23 does.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T mean_of(std::uint32_t sum, float inverse_area) {
  const auto real = static_cast<float>(static_cast<std::int32_t>(sum));
  return static_cast<T>(bits_as<std::uint32_t>(multiply_add(real, inverse_area, 0x1.8p23F)));
}

/// The rows of a box filter of small integers, in order. It keeps the sum of each column.
template <class Input>
class SlidingBox {
  using T = typename Input::Scalar;
  static constexpr int channels = Input::channels;

 public:
  SlidingBox(const Input& in, const Boundary& boundary, int size, const Rect& part)
      : size_(size),
        count_((part.columns + size - 1) * channels),
        next_(part.row - size / 2),
        rows_{in, {in, boundary, {part.column - size / 2, part.columns + size - 1}}},
        entering_(count_),
        leaving_(count_),
        columns_(count_),
        scanned_(count_ + channels) {
    while (next_ < part.row - size / 2 + size - 1) slide();
  }

  void make(T* __restrict out, const Upcoming& next) {
    slide();
    rows_.make(next_ - size_, leaving_.data());
    scan_row<channels>(columns_.data(), scanned_.data(), count_ / channels,
                       upcoming_row(rows_.surface, rows_.edge.inside().first, next_), next);
    const std::uint32_t* left = scanned_.data();
    const std::uint32_t* right = left + size_ * channels;
    const float inverse_area = 1.0F / static_cast<float>(size_ * size_);
    for (int i = 0, count = count_ - (size_ - 1) * channels; i < count; ++i) {
      out[i] = mean_of<T>(right[i] - left[i], inverse_area);
    }
  }

 private:
  void slide() {
    rows_.make(next_++, entering_.data());
    std::uint32_t* __restrict sums = columns_.data();
    const T* entering = entering_.data();
    const T* leaving = leaving_.data();
    for (int i = 0, count = count_; i < count; ++i) sums[i] += entering[i] - leaving[i];
  }

  int size_;
  int count_;
  int next_;
  SurfaceRows<Input, 1> rows_;
  std::vector<T> entering_;
  std::vector<T> leaving_;
  std::vector<std::uint32_t> columns_;
  std::vector<std::uint32_t> scanned_;
};

template <class Work, class Input, class T, int Channels>
void slide_box_on_cpu(Work& job, const Input& in, const Surface<T, Channels>& out, int size) {
  const std::size_t bytes = 2 * out.pixels() * Channels * sizeof(T);
  const int strip = greater(cpu_strip_pixels / 4, 4 * size);
  for_each_part(job.exec(), box_label, out.width, out.height, strip, bytes, [&](const Rect& part) {
    SlidingBox<Input> box(in, job.boundary(), size, part);
    write_rows<Channels, T>(sink_to(out), part, should_stream(bytes),
                            [&](int, T* row, const Upcoming& next) { box.make(row, next); });
  });
}

/// The same on a GPU. A team goes down one channel of a strip, with a thread to each column.
template <class T, int Channels>
struct SlidingBoxTeam {
  using Sheet = SumSheet<std::uint32_t>;
  static constexpr int most_size = Sheet::threads * 3 / 4;

  Surface<const T, Channels> in;
  Surface<T, Channels> out;
  Border border;
  T outside;
  int size;
  int strips;
  int band_rows;

  /// The rows from `top` down of the column at `x`, which is -1 for the constant.
  KOKKOS_FORCEINLINE_FUNCTION void load(int x, int top, int c, T (&values)[Sheet::rows]) const {
    if (x >= 0 && top >= 0 && top + Sheet::rows <= in.height) {
      const T* first = &in.at(x, top, c);
      TILEWORK_UNROLL
      for (int j = 0; j < Sheet::rows; ++j) values[j] = first[j * in.row_stride];
      return;
    }
    TILEWORK_UNROLL
    for (int j = 0; j < Sheet::rows; ++j) {
      const int y = border_index(top + j, in.height, border);
      values[j] = (x | y) < 0 ? outside : in.at(x, y, c);
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto& sheet = team.template shared<Sheet>();
    const int c = team.index % Channels;
    const int x = team.index / Channels % strips * (Sheet::threads - size) + team.rank;
    const int first = team.index / Channels / strips * band_rows;
    const int end = lesser(first + band_rows, out.height);
    // Thread 0 holds the column before the first square, so each sum is a difference of two.
    const int column = border_index(x - size / 2 - 1, in.width, border);
    const bool writes = team.rank + size < Sheet::threads && x < out.width;
    const float inverse_area = 1.0F / static_cast<float>(size * size);

    std::uint32_t total = 0;
    T entering[Sheet::rows];
    T leaving[Sheet::rows];
    for (int done = 0; done < size; done += Sheet::rows) {
      load(column, first - size / 2 - 1 + done, c, entering);
      TILEWORK_UNROLL
      for (int j = 0; j < Sheet::rows; ++j) total += done + j < size ? entering[j] : 0;
    }
    for (int top = first; top < end; top += Sheet::rows) {
      load(column, top - size / 2 - 1 + size, c, entering);
      load(column, top - size / 2 - 1, c, leaving);
      team.barrier();
      TILEWORK_UNROLL
      for (int j = 0; j < Sheet::rows; ++j)
        sheet.at(team.rank, j) = total += entering[j] - leaving[j];
      sheet.scan_rows(team, 0);
      if (!writes) continue;
      T* place = &out.at(x, top, c);
      TILEWORK_UNROLL
      for (int j = 0; j < Sheet::rows; ++j) {
        const T mean =
            mean_of<T>(sheet.at(team.rank + size, j) - sheet.at(team.rank, j), inverse_area);
        if (top + j < end) place[j * out.row_stride] = mean;
      }
    }
  }
};

template <class Work, class Input, class T, int Channels>
void slide_box_on_gpu(Work& job, const Input& in, const Surface<T, Channels>& out, int size) {
  using Kernel = SlidingBoxTeam<T, Channels>;
  using Sheet = typename Kernel::Sheet;
  const int strips = divide_up(out.width, Sheet::threads - size);
  // Bands short enough to fill the GPU, and long enough to be worth their first square.
  const int wanted = divide_up(16 * gpu_properties(job.exec()).multiprocessors, strips * Channels);
  const int rows = round_up(greater(divide_up(out.height, wanted), size), Sheet::rows);
  launch_teams<Sheet::threads, 4>(job.exec(), box_label,
                                  strips * Channels * divide_up(out.height, rows),
                                  Kernel{in, out, job.boundary().border,
                                         saturate<T>(job.boundary().value), size, strips, rows});
}

/// Sums down the columns, for one block of `size` rows: each is the end of that block's terms plus
/// the start of the next one's. Nothing is subtracted, so a huge value or a NaN spoils only the
/// sums that hold it.
template <class Input, class Output>
struct BlockSums {
  Input in;
  Surface<double, Input::channels> ends;
  Output out;
  Border border;
  typename Input::Scalar outside;
  int size;
  bool is_second;  ///< The second pass divides, and its surfaces are transposed.

  /// Small sums are rounded as the sliding boxes round them.
  KOKKOS_FORCEINLINE_FUNCTION auto finish(double sum) const {
    using T = typename Output::Scalar;
    if constexpr (has_small_sums<T>(1)) {
      if (has_small_sums<T>(size))
        return mean_of<T>(static_cast<std::int32_t>(sum), 1.0F / static_cast<float>(size * size));
    }
    return saturate<T>(is_second ? sum / (double(size) * size) : sum);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int a, int b) const {
    const int x = is_second ? b : a;
    const int top = (is_second ? a : b) * size;
    const int rows = lesser(size, in.height - top);
    for (int c = 0; c < Input::channels; ++c) {
      const auto term = [&](int j) -> double {
        return in.at(x, top + j - size / 2, c, border, outside);
      };
      double total = 0;
      for (int j = size - 1; j >= 0; --j) {
        total += term(j);
        if (j < rows) ends.at(x, top + j, c) = total;
      }
      total = 0;
      for (int j = 0; j < rows; ++j) {
        out.at(x, top + j, c) = finish(ends.at(x, top + j, c) + total);
        total += term(size + j);
      }
    }
  }
};

/// A box filter of any type, summed in doubles.
template <class Work, class Input, class T, int Channels>
void box_of_any_sums(Work& job, const Input& in, const Surface<T, Channels>& out, int size) {
  const auto columns = job.template temporary_like<double, Channels>(box_label, in);
  const auto ends = job.template temporary_like<double, Channels>("tilework::image::ends", in);
  const Border border = job.boundary().border;
  const T outside = saturate<T>(job.boundary().value);
  for_each_pixel(job.exec(), box_label, in.width, divide_up(in.height, size),
                 BlockSums<Input, Surface<double, Channels>>{in, columns, columns, border, outside,
                                                             size, false});
  for_each_pixel(job.exec(), box_label, divide_up(in.width, size), in.height,
                 BlockSums<Surface<double, Channels>, Surface<T, Channels>>{
                     columns.transposed(), ends.transposed(), out.transposed(), border,
                     double(outside) * size, size, true});
}

}  // namespace tilework::image::detail
