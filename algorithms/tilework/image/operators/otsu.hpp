// Otsu's threshold: the level that parts an image's values with the most variance between the
// parts.
#pragma once

#include <tilework/image/apply.hpp>
#include <tilework/image/engine/counting.hpp>
#include <tilework/image/operators/pointwise.hpp>
#include <tilework/team/prefix.hpp>

namespace tilework::image {
namespace detail {

/// The number of some pixels and the sum of their values.
struct Moments {
  std::int64_t pixels;
  std::int64_t sum;

  KOKKOS_FORCEINLINE_FUNCTION Moments operator+(const Moments& other) const {
    return {pixels + other.pixels, sum + other.sum};
  }
};

struct Parting {
  double variance;
  std::int64_t level;
};

/// Of two equal ones, the first.
struct BetterParting {
  KOKKOS_FORCEINLINE_FUNCTION Parting operator()(const Parting& a, const Parting& b) const {
    const bool is_second = b.variance > a.variance;
    return {is_second ? b.variance : a.variance, is_second ? b.level : a.level};
  }
};

/// Runs as one GPU team, or as one thread.
template <class T>
struct FindLevel {
  static constexpr int threads = 256;
  static constexpr int bins = ValueBins<T>::count;

  const std::uint64_t* counts;
  T* level;

  KOKKOS_FORCEINLINE_FUNCTION Moments moments(int first, int end) const {
    Moments total{};
    for (int bin = first; bin < end; ++bin) {
      const auto count = std::int64_t(counts[bin]);
      total = total + Moments{count, count * bin};
    }
    return total;
  }

  /// `dark` has the bins before the first.
  KOKKOS_FORCEINLINE_FUNCTION Parting best(int first, int end, Moments dark, Moments all) const {
    Parting found{};
    for (int bin = first; bin < end; ++bin) {
      dark = dark + moments(bin, bin + 1);
      if (counts[bin] == 0 || dark.pixels == all.pixels) continue;
      const auto below = double(dark.pixels);
      const auto above = double(all.pixels - dark.pixels);
      const double gap =
          multiply_add(double(all.sum - dark.sum), below, -(double(dark.sum) * above));
      found = BetterParting{}(found, {gap * gap / (below * above), bin});
    }
    return found;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t) const {
    *level = T(best(0, bins, {}, moments(0, bins)).level);
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int first = team.rank * (bins / threads);
    const int end = first + bins / threads;
    const auto dark = team_prefix<threads>(team, moments(first, end), Plus{}, threads);
    const Moments before = dark.before.exists ? dark.before.value : Moments{};
    const auto parting =
        team_prefix<threads>(team, best(first, end, before, dark.total), BetterParting{}, threads);
    if (team.rank == 0) *level = T(parting.total.level);
  }
};

template <class Pipeline, class Input, class T>
void find_otsu_level(Pipeline& pipeline, const Input& input, T* level) {
  static_assert(std::is_unsigned_v<T> && sizeof(T) <= 2, "Otsu's threshold takes u8 or u16.");
  constexpr const char* label = "tilework::image::otsu";
  const FindLevel<T> kernel{count_bins(pipeline, input, ValueBins<T>{}).data, level};
  if constexpr (Pipeline::executor == Executor::gpu) {
    launch_teams<FindLevel<T>::threads>(pipeline.exec(), label, 1, kernel);
  } else {
    for_each_index(pipeline.exec(), label, 1, kernel);
  }
}

/// `Above`, with a level that an earlier kernel writes.
template <class T>
struct AboveFound {
  const T* level;

  KOKKOS_FORCEINLINE_FUNCTION T operator()(T value) const { return Above<T>{*level}(value); }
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
    const auto write = [&](const auto& above) {
      pipeline.write(pipeline.stage(each_channel(above), pipeline.boundary(), input), destination);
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

/// The lowest level that parts the values of a grey u8 or u16 image, into those up to it and those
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
