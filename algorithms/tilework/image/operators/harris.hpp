// Harris' corner response, and the corners as a list.
#pragma once

#include <tilework/image/apply.hpp>
#include <tilework/image/operators/derivatives.hpp>

#include <limits>

namespace tilework::image {

struct Corner {
  int row;
  int column;
  float response;
};

namespace detail {

template <class Real>
struct RealGradient : Local<1> {
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION Pixel<Real, 2> operator()(const Window& w) const {
    return {{static_cast<Real>(SobelX::wide(w)), static_cast<Real>(SobelY::wide(w))}};
  }
};

/// The sums of dx², dx·dy and dy² down three rows.
struct ColumnMoments : Local<0, 1> {
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    const auto a = w(0, -1), b = w(0, 0), c = w(0, 1);
    const auto moment = [&](int i, int j) { return a[i] * a[j] + b[i] * b[j] + c[i] * c[j]; };
    return Pixel<ScalarIn<Window>, 3>{{moment(0, 0), moment(0, 1), moment(1, 1)}};
  }
};

template <class Real>
struct CornerResponse : Local<1, 0> {
  Real k;
  Real scale;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(const Window& w) const {
    const auto a = w(-1, 0), b = w(0, 0), c = w(1, 0);
    const auto moment = [&](int i) { return a[i] + b[i] + c[i]; };
    const Real trace = moment(0) + moment(2);
    const Real determinant = multiply_add(moment(0), moment(2), -moment(1) * moment(1));
    return multiply_add(-k * trace, trace, determinant) * scale;
  }
};

struct Harris : Operator {
  static constexpr int channels = 1;

  double k;

  template <class T>
  auto for_type() const {
    // The moments of integers are then exact, and so the same on every backend.
    using Real = std::conditional_t<sizeof(T) == 1 || std::is_same_v<T, float>, float, double>;
    const double unit = 1 / (12.0 * white<T>);
    return passes(passes(RealGradient<Real>{}, ColumnMoments{}),
                  CornerResponse<Real>{{}, Real(k), Real(unit * unit * unit * unit)});
  }
};

inline constexpr int peak_radius = 3;

/// The greatest value above a pixel, the pixel, and the greatest below it.
struct ColumnPeaks : Local<0, peak_radius> {
  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& w) const {
    const auto most = [&](int way) {
      return greater(greater(w(0, way), w(0, 2 * way)), w(0, 3 * way));
    };
    return Pixel<ScalarIn<Window>, 3>{{most(-1), w(0, 0), most(1)}};
  }
};

/// A value above the threshold that is the first greatest of its square, or else -infinity.
struct Peak : Local<peak_radius, 0> {
  static constexpr float none = -std::numeric_limits<float>::infinity();

  float threshold;

  template <class Window>
  KOKKOS_FORCEINLINE_FUNCTION float operator()(const Window& w) const {
    ScalarIn<Window> earlier = threshold;
    ScalarIn<Window> later = none;
    TILEWORK_UNROLL_TAPS
    for (int dx = -peak_radius; dx <= peak_radius; ++dx) {
      const auto column = w(dx, 0);
      earlier = greater(earlier, dx < 0 ? greater(column[0], column[1]) : column[0]);
      later = greater(later, dx > 0 ? greater(column[2], column[1]) : column[2]);
    }
    const auto own = w(0, 0)[1];
    const bool is_peak = (own > earlier) & (own >= later);
    return is_peak ? static_cast<float>(own) : none;
  }
};

/// Lists the peaks in runs of rows, in order.
template <class Corners>
struct ListPeaks {
  using value_type = std::size_t;
  static constexpr int run = 16;

  Surface<float, 1> peaks;
  Corners corners;
  Rect region;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t index, std::size_t& found,
                                              bool is_final) const {
    const int runs = divide_up(peaks.width, run);
    const auto y = static_cast<int>(index / runs);
    const int left = static_cast<int>(index % runs) * run;
    for (int x = left; x < lesser(left + run, peaks.width); ++x) {
      if (peaks.at(x, y) == Peak::none) continue;
      if (is_final && found < corners.extent(0)) {
        corners(found) = {region.row + y, region.column + x, peaks.at(x, y)};
      }
      ++found;
    }
  }
};

}  // namespace detail

/// The corner response of a grey image, from Sobel gradients summed over 3 by 3, and scaled as in
/// OpenCV's `cornerHarris`: for channels that run from 0 to 1.
inline auto harris(double k = 0.04) { return detail::Harris{{}, k}; }

/// Finds the pixels whose `harris(k)` response is above `threshold` and the greatest within 3
/// pixels. Writes as many as fit to `corners`, a View or container of `Corner`, row by row. Fences,
/// and returns how many there are in all.
template <class Exec, class In, class Out>
std::size_t harris_corners(const Exec& exec, const In& in, Out&& corners, float threshold,
                           double k = 0.04, const Options& options = {}) {
  using namespace detail;
  constexpr const char* label = "tilework::image::corners";
  const auto& source = read_view(exec, in);
  const auto& list = update_view(exec, corners);
  std::size_t found = 0;
  with_input<1>(
      exec, "image::harris_corners", source, options,
      [&]<class Work, class Input>(Work& job, const Input& input) {
        const Rect region = job.region_of(options.interior, input.width, input.height);
        const auto peaks = temporary<float, 1>(job.scratch(), label, region.columns, region.rows);
        const auto response =
            job.stage(harris(k).for_type<typename Input::Scalar>(), job.boundary(), input);
        job.write(job.stage(passes(ColumnPeaks{}, Peak{{}, threshold}),
                            {Border::constant, Peak::none}, response),
                  Destination<float>{destination_of(peaks).targets, options.interior});
        using Kernel = ListPeaks<std::remove_cvref_t<decltype(list)>>;
        const Kernel kernel{oriented<Work::is_transposed>(peaks), list,
                            options.interior.value_or(Rect{})};
        using Policy = Kokkos::RangePolicy<typename Work::Space, Kokkos::IndexType<std::int64_t>>;
        const auto runs =
            std::int64_t{kernel.peaks.height} * divide_up(kernel.peaks.width, Kernel::run);
        Kokkos::parallel_scan(label, Policy(exec, 0, runs), kernel, found);
      });
  return found;
}

}  // namespace tilework::image
