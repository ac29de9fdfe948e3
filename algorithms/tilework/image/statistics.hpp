// The sum, minimum and maximum of each channel of an image.
#pragma once

#include <tilework/image/apply.hpp>
#include <tilework/image/operators/morphology.hpp>

namespace tilework::image {
namespace detail {

template <class T>
struct SumRule {
  using Total = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;

  KOKKOS_FORCEINLINE_FUNCTION Total start() const { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION Total add(Total total, Total value, int) const {
    return total + value;
  }
};

/// Reduces an image to a smaller one: each pixel of `out` takes those of `in` that it meets when
/// copies of `out` are laid side by side over `in`.
template <class Rule, class Input, class Output>
struct FoldOnto {
  Input in;
  Output out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int top) const {
    const int c = i % Input::channels;
    auto total = Rule{}.start();
    for (int x = i / Input::channels; x < in.width; x += out.width) {
      for (int y = top; y < in.height; y += out.height)
        total = Rule{}.add(total, in.at(x, y, c), 0);
    }
    out.row(top)[i] = total;
  }
};

/// The same on a CPU, where each row of `out` takes a band.
template <class Rule, class Input, class Output>
void fold_band(const Input in, const Output& out, std::int64_t band) {
  constexpr int channels = Input::channels;
  std::vector<typename Output::Scalar> lanes(out.width * channels, Rule{}.start());
  auto* __restrict totals = lanes.data();
  for (int y = in.height * band / out.height; y < in.height * (band + 1) / out.height; ++y) {
    for (int left = 0; left < in.width; left += out.width) {
      const int count = lesser(out.width, in.width - left) * channels;
      if (const auto* row = &in.at(left, y); in.is_packed()) {
        for (int i = 0; i < count; ++i) totals[i] = Rule{}.add(totals[i], row[i], 0);
      } else {
        for (int i = 0; i < count; ++i)
          totals[i] = Rule{}.add(totals[i], in.at(left + i / channels, y, i % channels), 0);
      }
    }
  }
  std::copy(lanes.begin(), lanes.end(), out.row(band));
}

/// Reduces `in`, which has pixels, to a few that the host can read.
template <class Rule, class Work, class Input>
auto fold_for_host(Work& job, const Input& in) {
  using Space = typename Work::Space;
  using Total = decltype(Rule{}.start());
  constexpr int channels = Input::channels;
  using Totals = Surface<Total, channels>;
  constexpr const char* label = "tilework::image::reduce";
  const auto on_host = [&](int width, int height) {
    Total* data = job.scratch().template get_host<Total>("tilework::image::totals",
                                                         width * height * channels);
    return Totals{data, width * channels, channels, 1, width, height, channels};
  };
  if constexpr (Work::executor == Executor::cpu) {
    const Totals few =
        on_host(lesser(in.width, 512), workers_for<Space>(job.exec(), in.pixels(), cpu_bytes_each));
    for_each_worker<Space>(job.exec(), label, few.height,
                           [&](int band) { fold_band<Rule>(in, few, band); });
    return few;
  } else {
    const int width = lesser(in.width, 1 << 13);
    const Totals many = temporary<Total, channels>(job.scratch(), label, width,
                                                   lesser(in.height, (1 << 18) / width));
    const int few_across = lesser(width, (1 << 11) / lesser(many.height, 4));
    const Totals few = on_host(few_across, lesser(many.height, (1 << 11) / few_across));
    for_each_pixel(job.exec(), label, many.width * channels, many.height,
                   FoldOnto<Rule, Input, Totals>{in, many});
    for_each_pixel(job.exec(), label, few.width * channels, few.height,
                   FoldOnto<Rule, Totals, Totals>{many, few});
    fence(typename Work::Space(job.exec()), label);
    return few;
  }
}

template <template <class> class RuleFor, class Exec, class In>
auto reduce(const Exec& exec, const char* name, const In& in, bool needs_pixels) {
  const auto& view = read_view(exec, in);
  using View = std::remove_cvref_t<decltype(view)>;
  using Rule = RuleFor<value_of<View>>;
  PixelOf<decltype(Rule{}.start()),
          static_channels<View> == any_channels ? 4 : static_channels<View>>
      result{};
  with_input<any_channels>(exec, name, view, {}, [&](auto& job, const auto& input) {
    if (input.pixels() == 0 && needs_pixels) refuse(name, "the image has no pixels");
    if (input.pixels() == 0) return;
    const auto few = fold_for_host<Rule>(job, input);
    for (int c = 0; c < few.channels; ++c) {
      auto total = Rule{}.start();
      for (std::size_t i = 0; i < few.pixels(); ++i)
        total = Rule{}.add(total, few.data[i * few.channels + c], 0);
      channel(result, c) = total;
    }
  });
  return result;
}

template <class T>
using MinimumRule = ExtremeRule<T, true>;
template <class T>
using MaximumRule = ExtremeRule<T, false>;

}  // namespace detail

/// The sum of each channel, as a 64-bit integer or a double. Like the next two it fences, and gives
/// a number or a `Pixel`. That has four channels, the last ones zero, if the View's type does not
/// say how many there are.
template <class Exec, class In>
auto sum(const Exec& exec, const In& in) {
  return detail::reduce<detail::SumRule>(exec, "image::sum", in, false);
}

/// The least value of each channel. NaN is passed over. Throws if there are no pixels.
template <class Exec, class In>
auto minimum(const Exec& exec, const In& in) {
  return detail::reduce<detail::MinimumRule>(exec, "image::minimum", in, true);
}

/// The greatest.
template <class Exec, class In>
auto maximum(const Exec& exec, const In& in) {
  return detail::reduce<detail::MaximumRule>(exec, "image::maximum", in, true);
}

}  // namespace tilework::image
