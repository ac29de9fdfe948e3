// Measures the regions of a labelled image.
#pragma once

#include <tilework/image/engine/plane.hpp>
#include <tilework/image/engine/regions/cpu.hpp>
#include <tilework/image/engine/regions/gpu.hpp>
#include <tilework/image/engine/regions/plain.hpp>

#include <cstdint>
#include <string>

namespace tilework::image {

/// All zeros for a label that no pixel has.
struct Region {
  std::int64_t area = 0;  ///< In pixels.
  Rect box{};             ///< The smallest that holds them.
  double row = 0;         ///< Of the centroid. The first pixel's centre is at 0.
  double column = 0;
  double mean = 0;  ///< Of the values, if there are any.
};

namespace detail {

template <class Tally>
struct ClearTally {
  Tally* tallies;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i) const { tallies[i] = {}; }
};

// These give the mean of a region that has pixels.

struct NoMean {
  template <class Tally>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::size_t, const Tally&) const {
    return 0;
  }
};

template <class T>
struct IntegerMean {
  template <class Tally>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::size_t, const Tally& tally) const {
    using Sum = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    return double(Sum(tally.sum[Shape::sums])) / double(tally.sum[Shape::area]);
  }
};

template <class Sum>
struct FixedPointMean {
  const typename Sum::Tally* sums;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(std::size_t i,
                                                const Magnitudes::Tally& tally) const {
    constexpr std::uint64_t top_bit = std::uint64_t{1} << 63;
    const bool is_above = tally.most[Magnitudes::positive] >= Magnitudes::infinite;
    const bool is_below = tally.most[Magnitudes::negative] >= Magnitudes::infinite;
    if (is_above && is_below) return not_a_number<double>;
    if (is_above || is_below) return bits_as<double>(infinity_bits | (is_below ? top_bit : 0));
    const double sum = multiply_add(double(std::int64_t(sums[i].sum[Sum::fraction])), 0x1p-31,
                                    double(std::int64_t(sums[i].sum[Sum::whole])));
    return sum / double(tally.sum[Shape::area]) / Magnitudes::scale(tally);
  }
};

template <class Tally, class Mean, class Regions>
struct WriteRegion {
  const Tally* tallies;
  TILEWORK_MAY_BE_EMPTY Mean mean;
  Regions regions;
  bool is_transposed;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i) const {
    const Tally& tally = tallies[i];
    Region region;
    if (tally.sum[Shape::area] != 0) {
      const auto area = double(tally.sum[Shape::area]);
      const int left = ~tally.most[Shape::not_left];
      const int top = ~tally.most[Shape::not_top];
      const int columns = tally.most[Shape::right] + 1 - left;
      const int rows = tally.most[Shape::bottom] + 1 - top;
      region.area = tally.sum[Shape::area];
      region.box = {is_transposed ? top : left, is_transposed ? left : top,
                    is_transposed ? rows : columns, is_transposed ? columns : rows};
      region.row = double(tally.sum[is_transposed ? Shape::of_columns : Shape::of_rows]) / area;
      region.column = double(tally.sum[is_transposed ? Shape::of_rows : Shape::of_columns]) / area;
      region.mean = mean(i, tally);
    }
    regions(i) = region;
  }
};

/// One call's labels and regions. Images are transposed if that makes rows of the labels' memory.
template <class Exec, class Label, class Regions>
class Measurer {
  static_assert(std::is_same_v<element_of<Regions>, Region>,
                "The measurements go into a View or container of image::Region.");

 public:
  Measurer(Call<Exec>& call, const Surface<const Label, 1>& labels, const Regions& regions)
      : call_(call),
        is_transposed_(runs_down_columns(labels)),
        labels_(read(labels, "the labels")),
        regions_(regions) {
    if (regions.size > most_object_pixels) {
      refuse_extents(call.name(), {"the array of regions", regions.size},
                     {"the longest one", most_object_pixels}, "it must be no longer");
    }
  }

  template <class T>
  Surface<const T, 1> read(const Surface<const T, 1>& image, const char* name) const {
    call_.claim(image.footprint(), reading(name, Reach::anywhere));
    return is_transposed_ ? image.transposed() : image;
  }

  /// Queues a pass over the labels.
  template <class Rule>
  const typename Rule::Tally* tally(const Rule& rule) const {
    using Tally = typename Rule::Tally;
    const Tallying<Label, Rule> job{labels_, rule,
                                    call_.scratch().template take<Tally>(regions_.size),
                                    std::uint32_t(regions_.size)};
    for_each_index(call_.exec(), call_.label(), job.count, ClearTally<Tally>{job.tallies});
    if (job.count == 0 || labels_.pixels() == 0) return job.tallies;
    with_executor<Exec>([&]<Executor Kind>(ExecutorTag<Kind>) {
      if constexpr (Kind == Executor::cpu) {
        tally_on_cpu(call_.exec(), call_.label(), job);
      } else if constexpr (Kind == Executor::gpu) {
        tally_on_gpu(call_.exec(), call_.label(), job);
      } else {
        tally_plainly(call_.exec(), call_.label(), job);
      }
    });
    return job.tallies;
  }

  template <class Tally, class Mean>
  void finish(const Tally* tallies, const Mean& mean) const {
    for_each_index(call_.exec(), call_.label(), regions_.size,
                   WriteRegion<Tally, Mean, Regions>{tallies, mean, regions_, is_transposed_});
    call_.finish();
  }

 private:
  Call<Exec>& call_;
  bool is_transposed_;
  Surface<const Label, 1> labels_;
  Regions regions_;
};

template <class Exec, class Label, class Out>
auto measurer_of(Call<Exec>& call, const Surface<const Label, 1>& labels, Out& regions) {
  return Measurer(call, labels,
                  call.template array<Access::write>(regions, writing("the regions")));
}

}  // namespace detail

/// Sets `regions(i)` to the area, bounding box and centroid of the pixels with the label i + 1,
/// which need not hang together. Other labels are passed over. Does not fence.
template <class Exec, class Labels, class Out>
void measure_regions(const Exec& exec, const Labels& labels, Out&& regions) {
  using namespace detail;
  Call call(exec, "tilework::image::measure_regions");
  const auto measurer = measurer_of(call, label_plane_of<Access::read>(call, labels), regions);
  measurer.finish(measurer.tally(ShapeAlone{}), NoMean{});
}

/// The same with the mean of `values`, an image of one channel. It has the same bits on every run
/// and every backend.
template <class Exec, class Labels, class Values, class Out>
void measure_regions(const Exec& exec, const Labels& labels, const Values& values, Out&& regions) {
  using namespace detail;
  Call call(exec, "tilework::image::measure_regions");
  const auto label_plane = label_plane_of<Access::read>(call, labels);
  const auto value_plane = plane_of<Access::read>(call, values);
  require_size_of_labels(call.name(), label_plane, "the image of values", value_plane);
  const auto measurer = measurer_of(call, label_plane, regions);
  const auto source = measurer.read(value_plane, "the values");
  using T = typename decltype(source)::Scalar;
  if constexpr (std::is_integral_v<T> && sizeof(T) <= 4) {
    measurer.finish(measurer.tally(ShapeAndSum<T>{source}), IntegerMean<T>{});
  } else {
    const auto* magnitudes = measurer.tally(ShapeAndMagnitudes<T>{source});
    const auto* sums = measurer.tally(FixedPointSum<T>{source, magnitudes});
    measurer.finish(magnitudes, FixedPointMean<FixedPointSum<T>>{sums});
  }
}

TILEWORK_TAKES_NO_LABEL(measure_regions)

}  // namespace tilework::image
