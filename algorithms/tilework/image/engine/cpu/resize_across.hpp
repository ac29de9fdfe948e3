// The weighted sums along a row that a resize on CPU threads needs.
#pragma once

#include <tilework/hardware/pair_blend.hpp>
#include <tilework/image/engine/resize_job.hpp>

#include <optional>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// The runs of some neighbouring columns of a result, counted in elements from the first of them.
template <class Real>
class RunsAcross {
 public:
  template <class Job>
  TILEWORK_NO_INLINE RunsAcross(const Job& job, int column, int columns)
      : channels_(job.in.channel_count),
        origin_(job.template run_across<Real>(column).first * channels_),
        inner_(job.across.template inner_weight<Real>()),
        runs_(columns) {
    for (int x = 0; x < columns; ++x) {
      runs_[x] = in_elements(job.template run_across<Real>(column + x), channels_, -origin_);
      sources_ = greater(sources_, runs_[x].last + channels_);
    }
    // A spare lane reaches into the next pixel, which the last runs and the last result lack.
    whole_pixels_ = channels_ == pixel_lanes || channels_ == pixel_lanes - 1 ? columns - 1 : 0;
    while (whole_pixels_ > 0 && runs_[whole_pixels_ - 1].last + pixel_lanes > sources_) {
      --whole_pixels_;
    }
  }

  /// The first element of the input's rows that the runs read, and how many.
  int origin() const { return origin_; }
  int sources() const { return sources_; }

  /// Whether `sum` takes a pixel of `Source` as one vector.
  template <class Source>
  bool takes_whole_pixels() const {
    return is_float<Source> && whole_pixels_ > 0;
  }

  /// The same runs as a `cpu::PairBlend`, if that can take them. They have no inner pixels.
  template <class Pairs>
  TILEWORK_NO_INLINE std::optional<Pairs> as_pairs() const {
    std::vector<int> places(2 * runs_.size() * channels_);
    std::vector<Real> weights(places.size());
    std::size_t i = 0;
    for (const SourceRun<Real>& run : runs_) {
      for (int c = 0; c < channels_; ++c, i += 2) {
        places[i] = run.first + c, places[i + 1] = run.last + c;
        weights[i] = run.head, weights[i + 1] = run.tail;
      }
    }
    std::optional<Pairs> pairs(std::in_place, places, weights, sources_);
    if (!pairs->is_usable()) pairs.reset();
    return pairs;
  }

  template <class Source>
  TILEWORK_ROW_LOOP void sum(const Source* row, Real* sums) const {
    fill<Source>(sums, [row](const auto& sum_of) { return sum_of(row); });
  }

  /// Blends the sums of two rows by the weights of `down`.
  TILEWORK_ROW_LOOP void blend_rows(const SourceRun<Real>& down, const Real* first,
                                    const Real* last, Real* out) const {
    fill<Real>(out, [=, head = down.head, tail = down.tail](const auto& sum_of) {
      return add_product(tail, sum_of(last), head * sum_of(first));
    });
  }

 private:
  /// A vector that holds a pixel of floats.
  static constexpr int pixel_lanes = 4;
  using Lanes = cpu::Simd<float, pixel_lanes>;

  template <class Source>
  static constexpr bool is_float = (std::is_same_v<Source, float> && std::is_same_v<Real, float>);

  static Real add_product(Real weight, Real value, Real total) {
    return multiply_add(weight, value, total);
  }

  static Lanes add_product(float weight, Lanes values, Lanes totals) {
    return cpu::fused_product(Lanes{weight, weight, weight, weight}, values, totals);
  }

  /// `weigh` for all channels at once.
  static Lanes weigh_pixel(const SourceRun<float>& run, std::ptrdiff_t step, float inner,
                           const float* row) {
    const auto pixel = [row](std::ptrdiff_t at) { return cpu::load<Lanes>(row + at); };
    Lanes totals = add_product(run.tail, pixel(run.last), run.head * pixel(run.first));
    for (std::ptrdiff_t at = run.first + step; at < run.last; at += step) {
      totals = add_product(inner, pixel(at), totals);
    }
    return totals;
  }

  /// Sets each element or pixel of `out` to `result(sum_of)`, where `sum_of(row)` weighs its run.
  template <class Source, class Result>
  void fill(Real* out, const Result result) const {
    const SourceRun<Real>* next = runs_.data();
    const SourceRun<Real>* const end = next + runs_.size();
    const Real inner = inner_;
    int step = channels_;
    make_opaque(step);  // For a step of 1, GCC would first count the few turns of each run.
    if constexpr (is_float<Source>) {
      for (const auto* const safe = next + whole_pixels_; next != safe; ++next, out += step) {
        cpu::store(out,
                   result([&](const float* row) { return weigh_pixel(*next, step, inner, row); }));
      }
    }
    const auto fill_elements = [&](int channels) {
      for (; next != end; ++next) {
        for (int c = 0; c < channels; ++c) {
          *out++ = result([&](const Source* row) {
            return weigh(*next, step, inner, [from = row + c](int at) { return from[at]; });
          });
        }
      }
    };
    channels_ == 1 ? fill_elements(1) : fill_elements(channels_);
  }

  int channels_;
  int origin_;
  int sources_ = 0;
  int whole_pixels_ = 0;  ///< The first runs, which can be summed in vectors.
  Real inner_;
  std::vector<SourceRun<Real>> runs_;
};

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
