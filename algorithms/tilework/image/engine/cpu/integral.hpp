// The integral image on CPU threads, a band of rows for each.
#pragma once

#include <tilework/image/engine/cpu/executor.hpp>
#include <tilework/scan/engine/cpu/vector_sum.hpp>

#include <algorithm>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// Sets `out` to a pixel of zeros, and then the running sums of each channel of `in`.
template <int Channels, class Sum>
void scan_row(const Sum* __restrict in, Sum* __restrict out, int pixels, const NextRow& source,
              const NextRow& target) {
  std::fill_n(out, Channels, 0);
  for_each_chunk(pixels, source, target, [&](int first, int count) {
    if constexpr (Channels == 1) {
      scan::VectorSum<Sum>(out[first]).template scan<false>(in + first, out + first + 1, count);
    } else {
      for (int i = first * Channels; i < (first + count) * Channels; ++i)
        out[Channels + i] = out[i] + in[i];
    }
  });
}

template <class Sum, class T, int Channels>
void add_row(const Surface<const T, Channels> image, int y, Sum* __restrict sums) {
  if (image.is_packed()) {
    const T* row = image.row(y);
    for (int i = 0; i < image.width * Channels; ++i) sums[i] += static_cast<Sum>(row[i]);
    return;
  }
  for (int x = 0; x < image.width; ++x) {
    for (int c = 0; c < Channels; ++c)
      sums[x * Channels + c] += static_cast<Sum>(image.at(x, y, c));
  }
}

template <class Pipeline, class T, class Sum, int Channels>
void integrate_on_cpu(Pipeline& pipeline, const Surface<const T, Channels>& in,
                      const Surface<Sum, Channels>& out) {
  const auto& exec = pipeline.exec();
  const std::size_t bytes = in.pixels() * Channels * (sizeof(T) + sizeof(Sum));
  constexpr std::size_t least_band_bytes = std::size_t{1} << 18;
  const int bands = workers_for(exec, bytes, least_band_bytes);
  const int count = in.width * Channels;
  const auto rows_of = [&](int band) {
    return Range{0, std::size_t(in.height)}.share(band, bands);
  };

  // Row b is the sum of all bands above band b + 1. Threads take a range of columns each.
  std::vector<Sum> above(std::size_t(count) * (bands - 1));
  if (bands > 1) {
    for_each_share(exec, "tilework::image::column_sums", bands, in.width, [&](Range columns) {
      auto strip = in;
      strip.data += columns.begin * in.column_stride;
      strip.width = static_cast<int>(columns.size());
      std::vector<Sum> sums(strip.width * Channels);
      for (int band = 0; band < bands - 1; ++band) {
        const Range rows = rows_of(band);
        for (std::size_t y = rows.begin; y < rows.end; ++y) add_row(strip, y, sums.data());
        std::ranges::copy(sums, &above[std::size_t(band) * count + columns.begin * Channels]);
      }
    });
  }
  for_each_worker(exec, "tilework::image::integral", bands, [&](int band) {
    std::vector<Sum> columns(count);
    if (band > 0) std::copy_n(above.data() + std::size_t(band - 1) * count, count, columns.data());

    const Range rows = rows_of(band);
    const int top = band == 0 ? -1 : int(rows.begin);
    for (int y = top; y < int(rows.end); ++y) {
      Sum* const sums = out.row(y + 1);
      const NextRow source = next_row(in, 0, y + 1);
      const NextRow target = next_row(out, 0, y + 2);
      if constexpr (cpu::has_byte_rows && std::is_same_v<T, std::uint8_t> && sizeof(Sum) == 4 &&
                    Channels == 1) {
        if (y != top && in.is_packed()) {
          sums[0] = 0;
          for_each_chunk(in.width, source, target, [&](int first, int pixels) {
            cpu::integrate_row(in.row(y) + first, out.row(y) + first, sums + first, pixels);
          });
          continue;
        }
      }
      if (y >= 0) add_row(in, y, columns.data());
      scan_row<Channels>(columns.data(), sums, in.width, source, target);
    }
  });
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
