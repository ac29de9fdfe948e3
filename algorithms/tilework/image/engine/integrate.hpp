// The executors of the integral image.
//
// The tuned ones cut the image into bands. They first find the sum of each column above each band,
// and then go down all bands at once: each row of the result is the scan of its column sums.
#pragma once

#include <tilework/image/engine/job.hpp>
#include <tilework/scan/cpu_sum.hpp>

#include <vector>

namespace tilework::image::detail {

/// Sets `out` to a pixel of zeros, and then the running sums of each channel of `in`.
template <int Channels, class Sum>
void scan_row(const Sum* __restrict in, Sum* __restrict out, int pixels, const Upcoming& source,
              const Upcoming& target) {
  constexpr int chunk = chunk_pixels(sizeof(Sum) * Channels);
  std::fill_n(out, Channels, 0);
  for (int first = 0; first < pixels; first += chunk) {
    const int end = lesser(first + chunk, pixels);
    source.prefetch(first, end - first);
    target.prefetch(first, end - first);
    if constexpr (Channels == 1) {
      scan::VectorSum<Sum>(out[first])
          .template scan<false>(in + first, out + first + 1, end - first);
    } else {
      for (int i = first * Channels; i < end * Channels; ++i) out[Channels + i] = out[i] + in[i];
    }
  }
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

template <class Work, class T, class Sum, int Channels>
void integrate_on_cpu(Work& job, const Surface<const T, Channels>& in,
                      const Surface<Sum, Channels>& out) {
  using Space = typename Work::Space;
  const std::size_t bytes = in.pixels() * Channels * (sizeof(T) + sizeof(Sum));
  const int bands = workers_for<Space>(job.exec(), bytes, 4 * cpu_bytes_each);
  const int count = in.width * Channels;
  const auto top_of = [&](std::int64_t band) { return static_cast<int>(in.height * band / bands); };

  // Row b is the sum of all bands above band b + 1. Threads take a range of columns each.
  std::vector<Sum> above(std::size_t(count) * (bands - 1));
  if (bands > 1) {
    for_each_worker<Space>(
        job.exec(), "tilework::image::column_sums", bands, [&](std::int64_t worker) {
          const std::int64_t left = in.width * worker / bands;
          auto strip = in;
          strip.data += left * in.column_stride;
          strip.width = static_cast<int>(in.width * (worker + 1) / bands - left);
          std::vector<Sum> sums(strip.width * Channels);
          for (std::int64_t band = 0; band < bands - 1; ++band) {
            for (int y = top_of(band); y < top_of(band + 1); ++y) add_row(strip, y, sums.data());
            std::copy(sums.begin(), sums.end(), above.begin() + band * count + left * Channels);
          }
        });
  }
  for_each_worker<Space>(job.exec(), "tilework::image::integral", bands, [&](std::int64_t band) {
    const bool is_streamed = should_stream(bytes);
    std::vector<Sum> columns(count);
    std::vector<Sum> scanned(is_streamed ? count + Channels : 0);
    if (band > 0) std::copy_n(above.begin() + (band - 1) * count, count, columns.data());

    for (int y = band == 0 ? -1 : top_of(band); y < top_of(band + 1); ++y) {
      if (y >= 0) add_row(in, y, columns.data());
      scan_row<Channels>(columns.data(), is_streamed ? scanned.data() : out.row(y + 1), in.width,
                         upcoming_row(in, 0, y + 1),
                         is_streamed ? Upcoming{} : upcoming_row(out, 0, y + 2));
      if (is_streamed)
        cpu::stream_bytes(out.row(y + 1), scanned.data(), sizeof(Sum) * scanned.size());
    }
    cpu::finish_streaming();
  });
}

/// The terms of the sums in column `x` of the result, from row `top` down.
template <class Sum, int Rows, class Input>
KOKKOS_FORCEINLINE_FUNCTION void load_terms(const Input& in, int x, int top, int c,
                                            Sum (&terms)[Rows]) {
  const int rows = is_inside(x - 1, in.width) ? in.height + 1 - top : 0;
  std::int64_t place =
      (top - 1) * in.row_stride + (x - 1) * in.column_stride + c * in.channel_stride;
  TILEWORK_UNROLL
  for (int j = 0; j < Rows; ++j, place += in.row_stride) {
    terms[j] = j < rows && (j > 0 || top > 0) ? static_cast<Sum>(in.data[place]) : Sum{0};
  }
}

inline constexpr int integral_band_rows = 16;

/// 16 rows of 256 sums in shared memory. Thread x of a team of 256 reads and writes column x.
template <class Sum>
struct SumSheet {
  static constexpr int rows = integral_band_rows;
  static constexpr int threads = rows * rows;

  Sum sums[rows][threads + rows];

  /// Runs of 16 are padded, so that they start in different banks.
  KOKKOS_FORCEINLINE_FUNCTION Sum& at(unsigned x, int y) { return sums[y][x + x / rows]; }

  /// Scans each row from `carry` on, a run to a thread, and returns the carry for the next sheet.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Sum scan_rows(const Team& team, Sum carry) {
    const auto warp = team.warp();
    const int place = unsigned(team.rank) % rows;
    Sum* const first = &at(place * rows, unsigned(team.rank) / rows);
    team.barrier();
    Sum run[rows];
    Sum total = 0;
    TILEWORK_UNROLL
    for (int i = 0; i < rows; ++i) run[i] = total += first[i];
    TILEWORK_UNROLL
    for (int distance = 1; distance < rows; distance *= 2) {
      const Sum earlier = warp.shuffle_up(total, distance);
      if (place >= distance) total += earlier;
    }
    const Sum earlier = warp.shuffle_up(total, 1);
    const Sum before = place == 0 ? carry : carry + earlier;
    TILEWORK_UNROLL
    for (int i = 0; i < rows; ++i) first[i] = before + run[i];
    team.barrier();
    return carry + warp.shuffle(total, warp.lane | (rows - 1));
  }
};

template <class Input, class Sum, int Channels>
struct BandSums {
  Input in;
  Surface<Sum, Channels> sums;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int band) const {
    for (int c = 0; c < Channels; ++c) {
      Sum terms[integral_band_rows];
      load_terms(in, x, band * integral_band_rows, c, terms);
      Sum total = 0;
      TILEWORK_UNROLL
      for (const Sum term : terms) total += term;
      sums.at(x, band, c) = total;
    }
  }
};

/// Turns each column into its running sums, a thread to a column.
template <class Sum, int Channels>
struct ScanDown {
  Surface<Sum, Channels> sums;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int c) const {
    constexpr int batch = 32;  // Loads in flight.
    Sum total = 0;
    for (int top = 0; top < sums.height; top += batch) {
      Sum terms[batch];
      TILEWORK_UNROLL
      for (int j = 0; j < batch; ++j) terms[j] = top + j < sums.height ? sums.at(x, top + j, c) : 0;
      TILEWORK_UNROLL
      for (int j = 0; j < batch; ++j) {
        total += terms[j];
        if (top + j < sums.height) sums.at(x, top + j, c) = total;
      }
    }
  }
};

/// A team takes one channel of a band from left to right.
template <class Input, class Sum, int Channels>
struct IntegrateBand {
  static constexpr int threads = SumSheet<Sum>::threads;
  static constexpr int rows = integral_band_rows;

  Input in;
  Surface<Sum, Channels> above;
  Surface<Sum, Channels> out;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto& sheet = team.template shared<SumSheet<Sum>>();
    const int band = team.index / Channels;
    const int c = team.index % Channels;
    const int top = band * rows;
    Sum terms[rows];
    Sum total;
    const auto load = [&](int x) {
      load_terms(in, x, top, c, terms);
      total = band > 0 && x < out.width ? above.at(x, band - 1, c) : 0;
    };
    load(team.rank);
    Sum carry = 0;
    for (int x = team.rank; x - team.rank < out.width; x += threads) {
      TILEWORK_UNROLL
      for (int j = 0; j < rows; ++j) sheet.at(team.rank, j) = total += terms[j];
      load(x + threads);
      carry = sheet.scan_rows(team, carry);
      const int valid = x < out.width ? out.height - top : 0;
      std::int64_t place = top * out.row_stride + x * Channels + c;
      TILEWORK_UNROLL
      for (int j = 0; j < rows; ++j, place += out.row_stride) {
        if (j < valid) out.data[place] = sheet.at(team.rank, j);
      }
    }
  }
};

template <class Input, class Sum, int Channels>
struct ScanAcross {
  Input in;
  Surface<Sum, Channels> out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int y, int c) const {
    Sum total = 0;
    for (int x = 0; x < out.width; ++x) {
      Sum term[1];
      load_terms(in, x, y, c, term);
      out.at(x, y, c) = total += term[0];
    }
  }
};

/// Fills `out`, which has packed rows and is one row and one column larger than `in`.
template <class Work, class Input, class Sum, int Channels>
void integrate(Work& job, const Input& in, const Surface<Sum, Channels>& out) {
  const auto& exec = job.exec();
  constexpr const char* label = "tilework::image::integral";
  if constexpr (Work::executor == Executor::cpu) {
    integrate_on_cpu(job, in, out);
  } else if constexpr (Work::executor == Executor::gpu) {
    using Kernel = IntegrateBand<Input, Sum, Channels>;
    const int bands = divide_up(out.height, integral_band_rows);
    const auto above =
        temporary<Sum, Channels>(job.scratch(), "tilework::image::above", out.width, bands - 1);
    if (bands > 1) {
      for_each_pixel(exec, label, above.width, above.height,
                     BandSums<Input, Sum, Channels>{in, above});
      for_each_pixel(exec, label, above.width, Channels, ScanDown<Sum, Channels>{above});
    }
    launch_teams<Kernel::threads, sizeof(Sum) == 4 ? 4 : 2>(exec, label, bands * Channels,
                                                            Kernel{in, above, out});
  } else {
    for_each_pixel(exec, label, out.height, Channels, ScanAcross<Input, Sum, Channels>{in, out});
    for_each_pixel(exec, label, out.width, Channels, ScanDown<Sum, Channels>{out});
  }
}

}  // namespace tilework::image::detail
