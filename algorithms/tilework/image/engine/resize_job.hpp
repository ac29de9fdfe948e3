// What resizing computes, in the same bits on every executor, and its plain kernel.
//
// Along each axis a result weighs a run of pixels. One axis is summed first and then the other,
// each as: the first pixel of the run, the last, and those between.
#pragma once

#include <tilework/hardware/pair_blend.hpp>
#include <tilework/image/engine/surface.hpp>

#include <cmath>
#include <cstdint>
#include <numeric>

namespace tilework::image::detail {

inline constexpr const char* resize_label = "tilework::image::resize";

enum class Sampling {
  nearest,
  linear,
  pair_by_area,  ///< OpenCV's `INTER_AREA` where an axis grows: never more than two pixels.
  area
};

/// A run of pixels, and the weights of its ends. A lone pixel is both ends, with a half for each,
/// since a weight of 0 would turn an infinity into NaN.
template <class Real>
struct SourceRun {
  int first;
  int last;
  Real head;
  Real tail;
};

/// The same run for channel `c` of interleaved pixels.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION SourceRun<Real> in_elements(const SourceRun<Real>& run, int channels,
                                                        int c) {
  return {run.first * channels + c, run.last * channels + c, run.head, run.tail};
}

/// How one axis goes `from` a length `to` another.
struct ResizeAxis {
  Sampling sampling;
  int from;
  int to;
  double growth = double(to) / from;
  double step = 1 / growth;

  /// The runs of neighbouring results reach this many more pixels than the results are long.
  static constexpr int most_overhang = 3;

  int most_reached(int results) const { return static_cast<int>(results * step) + most_overhang; }

  int longest_run() const {
    if (sampling != Sampling::area) return 2;
    return greater((from + 2 * to - 1 - std::gcd(from, to)) / to, 2);
  }

  /// The pixel that holds the centre of result `i`.
  KOKKOS_FORCEINLINE_FUNCTION int nearest(int i) const {
    return static_cast<int>((2 * std::uint64_t(i) + 1) * from / (2 * std::uint64_t(to)));
  }

  /// The weight of each pixel between the ends of a run.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION Real inner_weight() const {
    return static_cast<Real>(growth);
  }

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION SourceRun<Real> run(int i) const {
    if (sampling == Sampling::area) return covered<Real>(i);
    int first = 0;
    double place = 0;
    // OpenCV rounds places to floats. That moves a 16-bit result by more than 1, so it is done here
    // too, where it is a small part of a pixel.
    if (sampling == Sampling::linear) {
      place = greater(multiply_add(i + 0.5, step, -0.5), 0.0);
      if (place < 0x1p16) place = static_cast<float>(place);
      first = static_cast<int>(place);
    } else {
      first = static_cast<int>(i * step);
      place = static_cast<float>(greater(multiply_add(-1.0 - first, growth, i + 1.0), 0.0));
    }
    const auto tail = static_cast<Real>(place - static_cast<int>(place));
    const bool is_lone = tail == 0 || tail == 1 || first >= from - 1;
    first = lesser(tail == 1 ? first + 1 : first, from - 1);
    return {first, is_lone ? first : first + 1, is_lone ? Real(0.5) : 1 - tail,
            is_lone ? Real(0.5) : tail};
  }

 private:
  /// In whole numbers, of which a pixel has `to` and a result `from`.
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION SourceRun<Real> covered(int i) const {
    const std::uint64_t begin = std::uint64_t(i) * from;
    const std::uint64_t first = begin / unsigned(to);
    const auto before = static_cast<unsigned>(begin - first * to);
    const unsigned others = (before + from - 1) / to;
    const double head = others == 0 ? 0.5 * from : to - before;
    const double tail = others == 0 ? 0.5 * from : before + from - others * to;
    return {int(first), int(first + others), Real(head / from), Real(tail / from)};
  }
};

/// The weighted sum of two numbers, which are the ends of a run.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real blend(Real head, Real first, Real tail, Real last) {
  return multiply_add(tail, last, head * first);
}

/// The weighted sum of `value(i)`, for every `step`-th i of a run.
TILEWORK_CALLS_EITHER_SIDE
template <class Real, class Read>
KOKKOS_FORCEINLINE_FUNCTION Real weigh(const SourceRun<Real>& run, int step, Real inner,
                                       const Read& value) {
  Real total = blend<Real>(run.head, value(run.first), run.tail, value(run.last));
  for (int i = run.first + step; i < run.last; i += step) {
    total = multiply_add<Real>(inner, value(i), total);
  }
  return total;
}

/// Beyond this length of a run, sums of floats could be off by a half of a 16-bit step.
inline constexpr int longest_float_run = 64;

/// `saturate` for a mean of values that a `T` holds, which is much cheaper.
template <class T, class Real>
KOKKOS_FORCEINLINE_FUNCTION T rounded_mean(Real mean) {
  if constexpr (std::is_integral_v<T> && std::is_same_v<Real, float>) {
    return static_cast<T>(bits_as<std::uint32_t>(mean + 0x1.8p23F));
  } else {
    return saturate<T>(mean);
  }
}

/// From bytes to bytes the weights of pairs are rounded, so that a CPU can multiply integers.
template <class T, class Out>
inline constexpr bool has_byte_weights = sizeof(T) == 1 && sizeof(Out) == 1;

/// One resize, between images with packed rows.
template <class T, class Out>
struct ResizeJob {
  Surface<const T, any_channels> in;
  Surface<Out, any_channels> out;
  ResizeAxis across;
  ResizeAxis down;
  int longest_run = greater(across.longest_run(), down.longest_run());

  /// Whether some runs have pixels between their ends.
  KOKKOS_FORCEINLINE_FUNCTION bool has_inner() const { return longest_run > 2; }

  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION SourceRun<Real> run_across(int x) const {
    return rounded(across.run<Real>(x));
  }
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION SourceRun<Real> run_down(int y) const {
    return rounded(down.run<Real>(y));
  }

 private:
  template <class Real>
  KOKKOS_FORCEINLINE_FUNCTION SourceRun<Real> rounded(const SourceRun<Real>& run) const {
    if (!has_byte_weights<T, Out> || has_inner()) return run;
    constexpr Real steps = cpu::byte_weight_steps;
    const Real tail = static_cast<int>(run.tail * steps + Real(0.5)) / steps;
    return {run.first, run.last, 1 - tail, tail};
  }
};

template <class T>
struct NearestPixel {
  ResizeJob<T, T> job;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int y) const {
    const T* const source = &job.in.at(job.across.nearest(x), job.down.nearest(y));
    for (int c = 0; c < job.in.channel_count; ++c) job.out.at(x, y, c) = source[c];
  }
};

template <bool IsAcrossFirst, class Real, class T, class Out>
struct WeighedPixel {
  ResizeJob<T, Out> job;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int x, int y) const {
    const SourceRun<Real> rows = job.template run_down<Real>(y);
    const auto down = [&](const auto& value) {
      return weigh(rows, 1, job.down.template inner_weight<Real>(), value);
    };
    for (int c = 0; c < job.in.channel_count; ++c) {
      const SourceRun<Real> columns =
          in_elements(job.template run_across<Real>(x), job.in.channel_count, c);
      const auto across = [&](const auto& value) {
        return weigh(columns, job.in.channel_count, job.across.template inner_weight<Real>(),
                     value);
      };
      Real total = 0;
      if constexpr (IsAcrossFirst) {
        total = down([&](int j) { return across([&](int i) { return job.in.row(j)[i]; }); });
      } else {
        total = across([&](int i) { return down([&](int j) { return job.in.row(j)[i]; }); });
      }
      job.out.at(x, y, c) = rounded_mean<Out>(total);
    }
  }
};

}  // namespace tilework::image::detail
