// The one call that runs an image operator, or a chain of them.
#pragma once

#include <tilework/image/engine/planar.hpp>

#include <tuple>

namespace tilework::image {

/// Several images as one operand. Like `std::tie` it refers to named ones, and it keeps
/// temporaries.
template <class... Images>
struct Zip {
  std::tuple<Images...> images;
};

/// As inputs, images of one size that each give the first operator a window. As outputs, images
/// that take the channels of the result, in order.
template <class... Images>
Zip<Images...> zip(Images&&... images) {
  return {std::tuple<Images...>(std::forward<Images>(images)...)};
}

namespace detail {

template <class Operand>
inline constexpr bool is_zip = false;
template <class... Images>
inline constexpr bool is_zip<Zip<Images...>> = true;

/// Calls `function` with each image of an operand.
template <class Operand, class Function>
void with_images(Operand& operand, const Function& function) {
  if constexpr (is_zip<std::remove_const_t<Operand>>) {
    std::apply(function, operand.images);
  } else {
    function(operand);
  }
}

/// The only number of input channels that a chain compiles for, or `any_channels`.
template <class Op>
constexpr int channels_taken() {
  if constexpr (is_chain<Op>) {
    return channels_taken<decltype(Op::first)>();
  } else if constexpr (requires { Op::channels; }) {
    return Op::channels;
  } else {
    return any_channels;
  }
}

/// Calls `function` with the surfaces, all of whose numbers of channels are then in their types.
template <int Taken, int Channels = 1, class Function, class... Surfaces>
void with_static_channels(const char* name, const Function& function, const Surfaces&... surfaces) {
  if constexpr (((Surfaces::channels != any_channels) && ...)) {
    static_assert(((Taken == any_channels || Surfaces::channels == Taken) && ...),
                  "The operator takes another number of channels than its input has.");
    function(surfaces...);
  } else {
    constexpr int tried = Taken == any_channels ? Channels : Taken;
    if (((Surfaces::channels != any_channels || surfaces.channel_count == tried) && ...)) {
      function(surfaces.template as < const typename Surfaces::Scalar,
               Surfaces::channels == any_channels ? tried : Surfaces::channels > ()...);
    } else if constexpr (Taken == any_channels && Channels < 4) {
      with_static_channels<Taken, Channels + 1>(name, function, surfaces...);
    } else {
      std::string counts;
      ((counts += (counts.empty() ? "" : " and ") + std::to_string(surfaces.channel_count)), ...);
      refuse(name, "the input has " + counts + " channels, but must have " +
                       (Taken == any_channels ? "one number from 1 to 4" : std::to_string(Taken)));
    }
  }
}

template <class... Views>
inline constexpr bool all_layout_left =
    (std::is_same_v<typename Views::array_layout, Kokkos::LayoutLeft> && ...);

template <bool IsTransposed, class Image>
Image oriented(const Image& image) {
  return IsTransposed ? image.transposed() : image;
}

/// `input`, or a copy of it if writing the destination could change it.
template <class Pipeline, class T, int Channels, class Output>
Surface<const T, Channels> apart_from(Pipeline& pipeline, const Surface<const T, Channels>& input,
                                      const Output& destination) {
  const bool overlaps = spread_on_host(destination.targets, [&](const auto&... targets) {
    return (targets.footprint().meets(input.footprint()) || ...);
  });
  if (!overlaps) return input;
  return Pipeline::is_transposed ? planar_copy(pipeline, input) : pipeline.copy_of(input);
}

/// Calls `function(pipeline, surfaces...)`, with the `views` as surfaces of as many channels as are
/// `Taken`.
template <int Taken, bool IsTransposed, class Exec, class Function, class... Views>
void with_inputs(Call<Exec>& call, const Options& options, const Function& function,
                 const Views&... views) {
  const auto on_surfaces = [&](const auto&... surfaces) {
    with_executor<Exec>([&]<Executor Kind>(ExecutorTag<Kind>) {
      Pipeline<Exec, Kind, IsTransposed> pipeline(call, options);
      function(pipeline, surfaces...);
    });
  };
  with_static_channels<Taken>(call.name(), on_surfaces,
                              oriented<IsTransposed>(input_surface(call.name(), views))...);
}

template <class Exec, class Op, class... Sources, class... Targets>
void apply_to_views(Call<Exec>& call, const List<const Sources*...>& sources, const Op& op,
                    const Options& options, const Targets&... targets) {
  static_assert(sizeof...(Sources) <= 4, "An operator takes at most four inputs.");
  constexpr bool transposes = all_layout_left<Sources..., Targets...>;
  const Destination<value_of<Targets>...> destination{
      list_of(oriented<transposes>(output_surface(call.name(), targets))...), options.interior};
  const auto run_chain = [&](auto& pipeline, const auto& first, const auto&... others) {
    [[maybe_unused]] const auto require_same_size = [&](const auto& other) {
      if (other.width == first.width && other.height == first.height) return;
      refuse(call.name(), "one input has " + pipeline.describe_size(first.width, first.height) +
                              ", but another has " +
                              pipeline.describe_size(other.width, other.height));
    };
    (require_same_size(others), ...);
    const auto apart = [&](const auto& input) { return apart_from(pipeline, input, destination); };
    if constexpr (all_layout_left<Sources..., Targets...>) {
      run_planar(pipeline, destination, op, apart(first), apart(others)...);
    } else {
      pipeline.run(destination, list_of(apart(first), apart(others)...), op);
    }
  };
  spread_on_host(sources, [&](const auto*... views) {
    with_inputs<channels_taken<Op>(), transposes>(call, options, run_chain, *views...);
  });
}

}  // namespace detail

/// Computes `op` of `in`, and writes it to `out`, rounded and saturated to that image's type.
///
/// Each operand is an `Image`, a View of (row, column) or (row, column, channel) in any layout, or
/// a `zip` of those. They may overlap. Throws `std::invalid_argument`, with `out` untouched, unless
/// `out` has the size and the channels of the result. Does not fence.
template <class Exec, class In, class Out, class Op>
void apply(const Exec& exec, const In& in, Out&& out, const Op& op, const Options& options = {}) {
  using detail::Access;
  detail::Call call(exec, "tilework::image::apply");
  detail::with_images(in, [&](const auto&... inputs) {
    [&](const auto&... sources) {
      detail::with_images(out, [&](auto&... outputs) {
        detail::apply_to_views(call, detail::list_of(&sources...), op, options,
                               call.template view<Access::write>(outputs)...);
      });
    }(call.template view<Access::read>(inputs)...);
  });
  call.finish();
}

TILEWORK_TAKES_NO_LABEL(apply)

}  // namespace tilework::image
