// Resizing to any size.
#pragma once

#include <tilework/image/engine/cpu/resize_shortcuts.hpp>
#include <tilework/image/engine/gpu/resize_across_first.hpp>
#include <tilework/image/engine/gpu/resize_down_first.hpp>
#include <tilework/image/engine/gpu/resize_pixels.hpp>
#include <tilework/image/engine/pipeline.hpp>

#include <string>
#include <utility>

namespace tilework::image {

enum class Interpolation {
  nearest,  ///< The pixel that holds the centre of the result's.
  linear,   ///< Between the four pixels around that centre.
  area      ///< The mean of what the result's pixel covers.
};

namespace detail {

/// Queues long runs as one plain kernel for each axis, which gives a GPU enough threads.
template <bool IsAcrossFirst, class Pipeline, class T, class Out>
void weigh_axis_by_axis(Pipeline& pipeline, const ResizeJob<T, Out>& job) {
  const auto same = [](int length) { return ResizeAxis{Sampling::area, length, length}; };
  const int width = IsAcrossFirst ? job.out.width : job.in.width;
  const int height = IsAcrossFirst ? job.in.height : job.out.height;
  const int channels = job.in.channel_count;
  const std::int64_t pitch = std::int64_t{width} * channels;
  const Surface<double, any_channels> between{
      pipeline.scratch().template take<double>(pitch * height),
      pitch,
      channels,
      1,
      width,
      height,
      channels};
  for_each_pixel(pipeline.exec(), resize_label, width, height,
                 WeighedPixel<IsAcrossFirst, double, T, double>{
                     {job.in, between, IsAcrossFirst ? job.across : same(width),
                      IsAcrossFirst ? same(height) : job.down}});
  for_each_pixel(pipeline.exec(), resize_label, job.out.width, job.out.height,
                 WeighedPixel<IsAcrossFirst, double, double, Out>{
                     {between.readable(), job.out, IsAcrossFirst ? same(width) : job.across,
                      IsAcrossFirst ? job.down : same(height)}});
}

template <bool HasInner, bool IsAcrossFirst, int Channels, class Exec, class T, class Out>
void weigh_on_gpu(const Exec& exec, const ResizeJob<T, Out>& job) {
  if constexpr (IsAcrossFirst) {
    const std::size_t few = ResizeTile::most_lone_pixels * gpu_properties(exec).multiprocessors;
    // Strands are faster where no row is skipped, but beat words only where rows are used again.
    const bool suits_strands =
        loads_words<T, Out, Channels> ? job.down.step < 1 : job.down.step <= 2;
    if (HasInner || (suits_strands && job.out.pixels() > few)) {
      return resize_across_first_on_gpu<WeighedStrands<HasInner, T, Out>>(exec, job);
    }
  }
  if constexpr (!HasInner) {
    resize_pairs_on_gpu<IsAcrossFirst, Channels>(exec, job);
  } else if constexpr (!IsAcrossFirst) {
    resize_down_first_on_gpu(exec, job);
  }
}

/// Runs of two pixels are summed across first, and longer ones down first, as the caller sees the
/// image. Each is the faster order, and the layout must not change the result.
template <bool HasInner, int Channels, class Pipeline, class T, class Out>
void weigh_runs(Pipeline& pipeline, const ResizeJob<T, Out>& job) {
  constexpr bool is_across_first = HasInner == Pipeline::is_transposed;
  if constexpr (HasInner) {
    if (job.longest_run > longest_float_run) {
      if constexpr (Pipeline::executor == Executor::cpu) {
        return weigh_on_cpu<is_across_first, double>(pipeline.exec(), job);
      } else {
        return weigh_axis_by_axis<is_across_first>(pipeline, job);
      }
    }
  }
  if constexpr (Pipeline::executor == Executor::cpu) {
    weigh_on_cpu<is_across_first, RealFor<T>>(pipeline.exec(), job);
  } else if constexpr (Pipeline::executor == Executor::gpu) {
    weigh_on_gpu<HasInner, is_across_first, Channels>(pipeline.exec(), job);
  } else {
    for_each_pixel(pipeline.exec(), resize_label, job.out.width, job.out.height,
                   WeighedPixel<is_across_first, RealFor<T>, T, Out>{job});
  }
}

template <int Channels, class Pipeline, class T, class Out>
void weigh_pixels(Pipeline& pipeline, const ResizeJob<T, Out>& job) {
  if constexpr (Pipeline::executor == Executor::cpu && std::is_same_v<T, Out> &&
                halves_in_vectors<T, Channels>) {
    if (job.in.width == 2 * job.out.width && job.in.height == 2 * job.out.height) {
      return halve_on_cpu<!Pipeline::is_transposed, Channels>(pipeline.exec(), job);
    }
  }
  job.has_inner() ? weigh_runs<true, Channels>(pipeline, job)
                  : weigh_runs<false, Channels>(pipeline, job);
}

template <int Channels, class Pipeline, class T>
void take_nearest_pixels(Pipeline& pipeline, const ResizeJob<T, T>& job) {
  if constexpr (Pipeline::executor == Executor::cpu) {
    take_nearest_on_cpu<Channels>(pipeline.exec(), job);
  } else if constexpr (Pipeline::executor == Executor::gpu && sizeof(T) <= 2) {
    resize_pixels_on_gpu<Channels, NearestColumn<T, Channels>>(pipeline.exec(), job);
  } else if constexpr (Pipeline::executor == Executor::gpu) {
    resize_across_first_on_gpu<NearestStrands<T>>(pipeline.exec(), job);
  } else {
    for_each_pixel(pipeline.exec(), resize_label, job.out.width, job.out.height,
                   NearestPixel<T>{job});
  }
}

struct Resize : Global {
  static constexpr bool per_channel = true;

  template <class T>
  using Result = T;

  int width;
  int height;
  Interpolation interpolation;

  std::pair<int, int> result_size(bool is_transposed) const {
    return is_transposed ? std::pair{height, width} : std::pair{width, height};
  }

  template <class Pipeline, class Input, class Output>
  void run(Pipeline& pipeline, const Input& input, const Output& destination) const {
    using T = typename Input::Scalar;
    if (input.pixels() == 0) {
      refuse(pipeline.name(), "an image of " + pipeline.describe_size(input.width, input.height) +
                                  " cannot be resized");
    }
    if (interpolation == Interpolation::nearest) {
      return write<T>(pipeline, input, destination, [&](const auto& job) {
        take_nearest_pixels<Input::channels>(pipeline, job);
      });
    }
    write<Unrounded<T, typename Output::Scalar>>(
        pipeline, input, destination,
        [&](const auto& job) { weigh_pixels<Input::channels>(pipeline, job); });
  }

 private:
  /// Calls `queue(job)`, for a result of `Out`.
  template <class Out, class Pipeline, class T, int Channels, class Output, class Queue>
  void write(Pipeline& pipeline, const Surface<const T, Channels>& input, const Output& destination,
             const Queue& queue) const {
    const auto size = result_size(Pipeline::is_transposed);
    const bool grows = size.first > input.width || size.second > input.height;
    const Sampling sampling = interpolation == Interpolation::nearest  ? Sampling::nearest
                              : interpolation == Interpolation::linear ? Sampling::linear
                              : grows                                  ? Sampling::pair_by_area
                                                                       : Sampling::area;
    pipeline.template write_whole<Out, Channels>(
        size.first, size.second, destination, [&](const auto& out) {
          const auto in = input.is_packed() ? input : pipeline.copy_of(input);
          queue(ResizeJob<T, Out>{in.template as<const T, any_channels>(),
                                  out.template as<Out, any_channels>(),
                                  {sampling, in.width, out.width},
                                  {sampling, in.height, out.height}});
        });
  }
};

}  // namespace detail

/// The image at another size, in its own type. No border applies: a pixel at the edge reaches to
/// the edge.
inline detail::Resize resize(int width, int height,
                             Interpolation interpolation = Interpolation::linear) {
  constexpr auto most = static_cast<int>(detail::most_extent);
  if (width < 1 || height < 1 || width > most || height > most) {
    detail::refuse("image::resize", "the size is " + detail::size_text(height, width) +
                                        ", but each must be from 1 to " + std::to_string(most));
  }
  return {{}, width, height, interpolation};
}

}  // namespace tilework::image
