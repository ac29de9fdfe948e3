// The executors of the integral image.
//
// The tuned ones cut the image into bands. They first find the sum of each column above each band,
// and then go down all bands at once: each row of the result is the scan of its column sums.
#pragma once

#include <tilework/image/engine/job.hpp>

#include <vector>

namespace tilework::image::detail {

/// Elements before and after the operands of `scan_row` that it may touch.
inline constexpr int scan_margin = 16;

/// The running sums of each channel. The margins before `in` and `out` are zero.
template <int Channels, class Sum>
void scan_row(const Sum* __restrict in, Sum* __restrict out, int count) {
  if constexpr (Channels == 1 && sizeof(Sum) == 4) {
    // Each lane adds the elements since its last sum, which takes loads but no shuffles.
    using Vector = cpu::Simd<Sum>;
    constexpr int lanes = sizeof(Vector) / sizeof(Sum);
    Vector sums{};
    for (int i = 0; i < count; i += lanes) {
      Vector recent{};
      TILEWORK_UNROLL_TAPS
      for (int back = 0; back < lanes; ++back) recent += cpu::load<Vector>(in + i - back);
      cpu::store(out + i, sums += recent);
    }
  } else {
    Sum sums[Channels] = {};
    for (int i = 0; i < count; i += Channels) {
      for (int c = 0; c < Channels; ++c) out[i + c] = sums[c] += in[i + c];
    }
  }
}

/// A row of zeros with the margins of `scan_row`.
template <class Sum>
class SumRow {
 public:
  explicit SumRow(std::size_t count) : sums_(count + 2 * scan_margin) {}
  Sum* data() { return sums_.data() + scan_margin; }

 private:
  std::vector<Sum> sums_;
};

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
    SumRow<Sum> columns(count);
    SumRow<Sum> scanned(count);
    if (band > 0) std::copy_n(above.begin() + (band - 1) * count, count, columns.data());
    const std::size_t row_bytes = sizeof(Sum) * (count + Channels);
    for (int y = band == 0 ? -1 : top_of(band); y < top_of(band + 1); ++y) {
      if (y >= 0) add_row(in, y, columns.data());
      scan_row<Channels>(columns.data(), scanned.data(), count);
      if (should_stream(bytes)) {
        stream_row(out.row(y + 1), scanned.data() - Channels, row_bytes);
      } else {
        std::memcpy(out.row(y + 1), scanned.data() - Channels, row_bytes);
      }
    }
    cpu::finish_streaming();
  });
}

/// `image` with `before` more pixels above and left of it, and any number below and right.
template <class Input>
struct Padded {
  using Scalar = typename Input::Scalar;

  Input image;
  int before;
  Border border;
  Scalar outside;

  KOKKOS_FORCEINLINE_FUNCTION Scalar at(int x, int y, int c) const {
    return image.at(x - before, y - before, c, border, outside);
  }
};

/// Element (x, y) of the result is the sum of this over all positions up to (x, y).
template <class Sum, int Rows, class Input>
KOKKOS_FORCEINLINE_FUNCTION void load_terms(const Input& in, int x, int top, int height, int c,
                                            Sum (&terms)[Rows]) {
  TILEWORK_UNROLL
  for (int j = 0; j < Rows; ++j) {
    const bool is_term = x > 0 && top + j > 0 && top + j < height;
    terms[j] = is_term ? static_cast<Sum>(in.at(x - 1, top + j - 1, c)) : Sum{0};
  }
}

inline constexpr int integral_band_rows = 16;

template <class Input, class Sum, int Channels>
struct BandSums {
  Input in;
  Surface<Sum, Channels> sums;
  int height;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int band) const {
    for (int c = 0; c < Channels; ++c) {
      Sum terms[integral_band_rows];
      load_terms(in, x, band * integral_band_rows, height, c, terms);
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

/// A team takes one channel of a band from left to right. Its threads first hold a column each, and
/// then, through shared memory, a run of columns of one row each.
template <class Input, class Sum, int Channels>
struct IntegrateBand {
  static constexpr int threads = 256;
  static constexpr int rows = integral_band_rows;
  static constexpr int runs = threads / rows;

  struct Memory {
    Sum sums[rows][runs][rows + 1];  // Padded, so that runs start in different banks.
  };

  Input in;
  Surface<Sum, Channels> above;
  Surface<Sum, Channels> out;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto& memory = team.template shared<Memory>();
    const auto warp = team.warp();
    const int band = team.index / Channels;
    const int c = team.index % Channels;
    const int top = band * rows;
    const int major = unsigned(team.rank) / rows;
    const int minor = unsigned(team.rank) % rows;
    Sum terms[rows];
    const auto load = [&](int x) {
      if (x >= out.width) return;
      load_terms(in, x, top, out.height, c, terms);
      if (band > 0) terms[0] += above.at(x, band - 1, c);
    };
    TILEWORK_UNROLL
    for (Sum& term : terms) term = 0;
    load(team.rank);

    Sum carry = 0;
    for (int left = 0; left < out.width; left += threads) {
      Sum total = 0;
      TILEWORK_UNROLL
      for (int j = 0; j < rows; ++j) memory.sums[j][major][minor] = total += terms[j];
      load(left + threads + team.rank);
      team.barrier();

      Sum run[rows];
      total = 0;
      TILEWORK_UNROLL
      for (int i = 0; i < rows; ++i) run[i] = total += memory.sums[major][minor][i];
      TILEWORK_UNROLL
      for (int distance = 1; distance < runs; distance *= 2) {
        const Sum earlier = warp.shuffle_up(total, distance);
        if (minor >= distance) total += earlier;
      }
      const Sum earlier = warp.shuffle_up(total, 1);
      const Sum before = minor == 0 ? carry : carry + earlier;
      carry += warp.shuffle(total, warp.lane | (runs - 1));
      TILEWORK_UNROLL
      for (int i = 0; i < rows; ++i) memory.sums[major][minor][i] = before + run[i];
      team.barrier();

      if (const int x = left + team.rank; x < out.width) {
        Sum* place = &out.at(x, top, c);
        TILEWORK_UNROLL
        for (int j = 0; j < rows; ++j, place += out.row_stride) {
          if (top + j < out.height) *place = memory.sums[j][major][minor];
        }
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
      load_terms(in, x, y, out.height, c, term);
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
        temporary<Sum, Channels>(job(), "tilework::image::above", out.width, bands - 1);
    if (bands > 1) {
      for_each_pixel(exec, label, above.width, above.height,
                     BandSums<Input, Sum, Channels>{in, above, out.height});
      for_each_pixel(exec, label, above.width, Channels, ScanDown<Sum, Channels>{above});
    }
    launch_teams<Kernel::threads, 2>(exec, label, bands * Channels, Kernel{in, above, out});
  } else {
    for_each_pixel(exec, label, out.height, Channels, ScanAcross<Input, Sum, Channels>{in, out});
    for_each_pixel(exec, label, out.width, Channels, ScanDown<Sum, Channels>{out});
  }
}

}  // namespace tilework::image::detail
