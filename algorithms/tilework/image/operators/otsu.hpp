// Otsu's threshold: the level that parts an image's values with the most variance between the
// parts.
#pragma once

#include <tilework/image/apply.hpp>
#include <tilework/image/engine/otsu_level.hpp>
#include <tilework/image/operators/pointwise.hpp>

namespace tilework::image {
namespace detail {

/// `Above`, with a level that an earlier kernel writes.
template <class T>
struct AboveFound {
  const T* level;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(T value) const { return Above<T>{*level}(value); }
};

template <class Comparison>
struct AtLevel : EachChannel<Comparison> {
  static constexpr bool ignores_place = true;
};

struct Otsu : Global {
  template <class T>
  using Result = T;
  static constexpr int channels = 1;

  template <class Pipeline, class Input, class Output>
  void run(Pipeline& pipeline, const Input& input, const Output& destination) const {
    static_assert(Input::channels == 1, "Otsu's threshold takes one channel.");
    using T = typename Input::Scalar;
    T* level = pipeline.scratch().template take<T>(1);
    find_otsu_level(pipeline, input, level);
    const auto write = [&]<class Comparison>(const Comparison& above) {
      const AtLevel<Comparison> threshold{each_channel(above)};
      pipeline.write(pipeline.stage(threshold, pipeline.boundary(), input), destination);
    };
    // A CPU has found it by now, and vectorises better with a number.
    if constexpr (Pipeline::executor == Executor::cpu) {
      write(Above<T>{*level});
    } else {
      write(AboveFound<T>{level});
    }
  }
};

template <class Exec, class View>
void otsu_level_of_view(Call<Exec>& call, const View& view, value_of<View>* level) {
  const auto find = [&](auto& pipeline, const auto& input) {
    find_otsu_level(pipeline, input, level);
  };
  with_inputs<1, all_layout_left<View>>(call, {}, find, view);
  call.finish();
}

}  // namespace detail

/// White where a grey u8 or u16 image is above its `otsu_level`, and 0 elsewhere.
inline auto otsu() { return detail::Otsu{}; }

/// The level that parts the values of a grey u8 or u16 image, into those up to it and those
/// above, with the most variance between the two. It is 0 if they are all equal. Fences.
template <class Exec, class In>
auto otsu_level(const Exec& exec, const In& in) {
  detail::Call call(exec, "tilework::image::otsu_level");
  const auto& view = call.template view<detail::Access::read>(in);
  detail::value_of<decltype(view)> level = 0;
  detail::otsu_level_of_view(call, view, call.returned(level));
  return level;
}

/// The same into a View of rank 0 and the image's type. Does not fence.
template <class Exec, class In, class Level>
void otsu_level(const Exec& exec, const In& in, const Level& level) {
  detail::Call call(exec, "tilework::image::otsu_level");
  const auto& view = call.template view<detail::Access::read>(in);
  static_assert(detail::ScalarView<Level> &&
                    std::is_same_v<typename Level::value_type, detail::value_of<decltype(view)>>,
                "The level goes into a View of rank 0 and of the image's type.");
  detail::otsu_level_of_view(
      call, view, call.scalar(level, detail::writing("the level", detail::Reach::scalar)));
}

TILEWORK_TAKES_NO_LABEL(otsu_level)

}  // namespace tilework::image
