// Means of squares of any size, at a cost for each pixel that does not grow with it.
#pragma once

#include <tilework/image/engine/integrate.hpp>

namespace tilework::image::detail {

/// Whether the sum of a square of `T` is an exact 32-bit integer.
template <class T>
constexpr bool has_small_sums(std::int64_t size) {
  return std::is_integral_v<T> && sizeof(T) <= 2 &&
         size * size <= highest<std::int32_t> >> 8 * lesser<std::size_t>(sizeof(T), 2);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T mean_of(std::uint32_t sum, float inverse_area) {
  return saturate<T>(static_cast<float>(static_cast<std::int32_t>(sum)) * inverse_area);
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
        rows_{in, row_border(in, boundary, {part.column - size / 2, part.columns + size - 1})},
        entering_(count_),
        leaving_(count_),
        columns_(count_),
        scanned_(count_) {
    while (next_ < part.row - size / 2 + size - 1) slide();
  }

  void make(T* __restrict out) {
    slide();
    rows_.make(next_ - size_, leaving_.data());
    scan_row<channels>(columns_.data(), scanned_.data(), count_);
    const std::uint32_t* left = scanned_.data() - channels;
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
  SumRow<std::uint32_t> columns_;
  SumRow<std::uint32_t> scanned_;
};

template <class T, int Channels>
struct MeanFromIntegral {
  Surface<std::uint32_t, Channels> sums;
  Surface<T, Channels> out;
  int size;
  float inverse_area;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int group) const {
    const int top = group * rows;
    std::uint32_t totals[rows];
    TILEWORK_UNROLL
    for (int j = 0; j < rows; ++j) {
      const std::uint32_t* above = sums.row(lesser(top + j, out.height - 1)) + i;
      const std::uint32_t* below = above + size * sums.row_stride;
      totals[j] = below[size * Channels] - below[0] - above[size * Channels] + above[0];
    }
    TILEWORK_UNROLL
    for (int j = 0; j < rows; ++j) {
      if (top + j < out.height) out.row(top + j)[i] = mean_of<T>(totals[j], inverse_area);
    }
  }

  static constexpr int rows = 8;
};

/// A box filter whose sums are small. They are differences of running sums, which may wrap.
template <class Work, class Input, class T, int Channels>
void box_of_small_sums(Work& job, const Input& in, const Surface<T, Channels>& out, int size) {
  constexpr const char* label = "tilework::image::box";
  if constexpr (Work::executor == Executor::cpu) {
    const std::size_t bytes = 2 * out.pixels() * Channels * sizeof(T);
    const int strip = greater(cpu_strip_pixels / 4, 4 * size);
    for_each_part(job.exec(), label, out.width, out.height, strip, bytes, [&](const Rect& part) {
      SlidingBox<Input> box(in, job.boundary(), size, part);
      write_rows<Channels, T>(sink_to(out), part, should_stream(bytes),
                              [&](int, T* row) { box.make(row); });
    });
  } else {
    using Mean = MeanFromIntegral<T, Channels>;
    const auto sums =
        temporary<std::uint32_t, Channels>(job(), label, in.width + size, in.height + size);
    integrate(job,
              Padded<Input>{in, size / 2, job.boundary().border, saturate<T>(job.boundary().value)},
              sums);
    for_each_pixel(job.exec(), label, out.width * Channels, divide_up(out.height, Mean::rows),
                   Mean{sums, out, size, 1.0F / static_cast<float>(size * size)});
  }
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
  double scale;
  bool runs_across;  ///< Whether threads that are neighbours take one column.

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int a, int b) const {
    const int x = runs_across ? b : a;
    const int top = (runs_across ? a : b) * size;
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
        put(out.at(x, top + j, c), (ends.at(x, top + j, c) + total) * scale);
        total += term(size + j);
      }
    }
  }
};

/// A box filter of any type, summed in doubles.
template <class Work, class Input, class T, int Channels>
void box_of_any_sums(Work& job, const Input& in, const Surface<T, Channels>& out, int size) {
  constexpr const char* label = "tilework::image::box";
  const auto columns = job.template temporary_like<double, Channels>(label, in);
  const auto ends = job.template temporary_like<double, Channels>("tilework::image::ends", in);
  const Border border = job.boundary().border;
  const T outside = saturate<T>(job.boundary().value);
  for_each_pixel(job.exec(), label, in.width, divide_up(in.height, size),
                 BlockSums<Input, Surface<double, Channels>>{in, columns, columns, border, outside,
                                                             size, 1, false});
  for_each_pixel(job.exec(), label, divide_up(in.width, size), in.height,
                 BlockSums<Surface<double, Channels>, Surface<T, Channels>>{
                     columns.transposed(), ends.transposed(), out.transposed(), border,
                     double(outside) * size, size, 1 / (double(size) * size), true});
}

}  // namespace tilework::image::detail
