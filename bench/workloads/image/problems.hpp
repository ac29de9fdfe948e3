// The data of the image workloads, and their references.
#pragma once

#include <cmath>
#include <tilework/bench.hpp>
#include <vector>

#include "definitions.hpp"

namespace tilework::bench::images {

using u8c1 = Pixel<u8, 1>;
using u8c3 = Pixel<u8, 3>;
using u8c4 = Pixel<u8, 4>;
using u16c1 = Pixel<u16, 1>;
using f32c1 = Pixel<f32, 1>;

inline std::vector<Axis> image_axes(std::initializer_list<Axis> more = {}) {
  std::vector<Axis> axes{Axis::extent(), Axis::image(), Axis::integer("offset", 0, 0, 4096)};
  axes.insert(axes.end(), more);
  return axes;
}

/// The last columns of an image with tight rows, which has `offset` more.
template <class Exec, class P>
struct Frame {
  using Scalar = typename P::Scalar;
  using View = Kokkos::View<Scalar* * [P::channels], Kokkos::LayoutStride,
                            typename Exec::memory_space, Kokkos::MemoryUnmanaged>;

  Array<Exec, Scalar> memory;
  View view;

  Frame() = default;
  Frame(std::size_t width, std::size_t height, std::size_t offset = 0)
      : memory(array<Scalar>(Exec(), (width + offset) * height * P::channels)),
        view(memory.data() + offset * P::channels,
             Kokkos::LayoutStride(height, (width + offset) * P::channels, width, P::channels,
                                  P::channels, 1)) {}

  int width() const { return view.extent_int(1); }
  int height() const { return view.extent_int(0); }
  int pitch() const { return static_cast<int>(view.stride(0) * sizeof(Scalar)); }
  Scalar* data() const { return view.data(); }
};

template <class Exec, class In, class Out = In>
struct Images {
  Exec exec;
  Case given;
  Frame<Exec, In> in;
  Frame<Exec, Out> out;

  Images(const Exec& space, const Case& c) : Images(space, c, c.width, c.height) {}
  Images(const Exec& space, const Case& c, std::size_t width, std::size_t height)
      : exec(space),
        given(c),
        in(c.width, c.height, c.integer("offset")),
        out(width, height, c.integer("offset")) {
    fill_image(in.view, c, {1, 0, std::is_same_v<In, u16c1> ? 65535 : 255});
  }

  void reset() { spoil(out.view); }

  /// Holds the result against an image, but for `rim` pixels at each side.
  std::string compare(const Frame<Exec, Out>& expected, Tolerance tolerance = {},
                      int rim = 0) const {
    Kokkos::fence();
    const auto inside = [rim](const Frame<Exec, Out>& frame) -> typename Frame<Exec, Out>::View {
      if (rim == 0) return frame.view;
      const auto range = [rim](int size) {
        return std::pair{std::min(rim, size), std::max(size - rim, std::min(rim, size))};
      };
      return Kokkos::subview(frame.view, range(frame.height()), range(frame.width()), Kokkos::ALL);
    };
    return check_each(inside(out), to_host(inside(expected)), tolerance);
  }

  template <class Definition>
  Frame<Exec, Out> defined_by(const Definition& definition) const {
    Frame<Exec, Out> result(out.width(), out.height());
    run_definition(exec, in.view, result.view, definition);
    return result;
  }
};

/// A workload whose reference is its definition. `Rule` has `definition(case)` and
/// `tolerance(case)`.
template <class Rule, class Exec, class In, class Out = In>
struct Filter : Images<Exec, In, Out> {
  Filter(const Exec& exec, const Case& c)
      : Images<Exec, In, Out>(exec, c, (c.width + Rule::step - 1) / Rule::step,
                              (c.height + Rule::step - 1) / Rule::step) {}

  int window = Rule::window(this->given);
  decltype(Rule::definition(1)) definition = Rule::definition(window);
  Frame<Exec, Out> expected;

  const Frame<Exec, Out>& reference() {
    if (expected.data() == nullptr) expected = this->defined_by(definition);
    return expected;
  }

  std::string check() { return this->compare(reference(), Rule::template tolerance<Out>(window)); }
  void loop() { run_definition(this->exec, this->in.view, this->out.view, definition); }
};

/// The defaults of a rule: exact, and of the size of its input.
template <int Window>
struct FixedWindow {
  static constexpr int step = 1;
  static int window(const Case&) { return Window; }
  template <class P>
  static Tolerance tolerance(int) {
    return {};
  }
};

struct ChosenWindow : FixedWindow<0> {
  static int window(const Case& c) { return static_cast<int>(c.integer("window")); }
};

/// Within 1 for integers, whose rounding peers choose differently. Floats from a file of 16 bits
/// are large, so most of their allowance is relative.
template <class P>
Tolerance rounding() {
  if (std::is_integral_v<typename P::Scalar>) return {.absolute = 1};
  return {.absolute = 2e-4, .relative = 3e-6};
}

/// With a sigma of 0, OpenCV's choice for the size.
inline WeightedSquare gaussian_square(int size, double sigma = 0) {
  if (sigma == 0 && size == 3) return {3, {0.25F, 0.5F, 0.25F}};
  if (sigma == 0 && size == 5) return {5, {0.0625F, 0.25F, 0.375F, 0.25F, 0.0625F}};
  if (sigma == 0 && size == 7)
    return {7, {2 / 64.F, 7 / 64.F, 14 / 64.F, 18 / 64.F, 14 / 64.F, 7 / 64.F, 2 / 64.F}};
  if (sigma == 0) sigma = 0.15 * size + 0.35;
  WeightedSquare square{size, {}};
  double total = 0;
  const auto bell = [=](int offset) { return std::exp(-0.5 * offset * offset / (sigma * sigma)); };
  for (int i = 0; i < size; ++i) total += bell(i - size / 2);
  for (int i = 0; i < size; ++i) square.weight[i] = static_cast<float>(bell(i - size / 2) / total);
  return square;
}

struct GaussianRule : ChosenWindow {
  static WeightedSquare definition(int size) { return gaussian_square(size); }
  template <class P>
  static Tolerance tolerance(int size) {
    return size <= 7 && sizeof(typename P::Scalar) == 1 ? Tolerance{} : rounding<P>();
  }
};

struct PyrDownRule : FixedWindow<5> {
  static constexpr int step = 2;
  static WeightedSquare definition(int size) {
    WeightedSquare square = gaussian_square(size);
    square.step = step;
    return square;
  }
};

struct BoxRule : ChosenWindow {
  static SquareMean definition(int size) { return {size}; }
  template <class P>
  static Tolerance tolerance(int) {
    return rounding<P>();
  }
};

template <bool IsLeast>
struct ExtremeRule : ChosenWindow {
  static SquareExtreme definition(int size) { return {size, IsLeast}; }
};

struct MedianRule : ChosenWindow {
  static SquareMedian definition(int size) { return {size}; }
};

template <class Definition, int Window>
struct ExactRule : FixedWindow<Window> {
  static Definition definition(int) { return {}; }
};

struct GreyRule : ExactRule<Luma, 1> {
  template <class P>
  static Tolerance tolerance(int) {
    return rounding<P>();
  }
};

struct HarrisRule : ExactRule<HarrisResponse, 5> {
  template <class P>
  static Tolerance tolerance(int) {
    return {.absolute = 1e-6};
  }
};

template <class Exec, class P>
using Gaussian = Filter<GaussianRule, Exec, P>;
template <class Exec, class P>
using PyrDown = Filter<PyrDownRule, Exec, P>;
template <class Exec, class P>
using Box = Filter<BoxRule, Exec, P>;
template <class Exec, class P>
using Erode = Filter<ExtremeRule<true>, Exec, P>;
template <class Exec, class P>
using Dilate = Filter<ExtremeRule<false>, Exec, P>;
template <class Exec, class P>
using Median = Filter<MedianRule, Exec, P>;
template <class Exec, class P>
using Sharpen = Filter<ExactRule<Sharpened, 3>, Exec, P>;
template <class Exec, class P>
using Sobel = Filter<ExactRule<SobelAcross, 3>, Exec, P, Pixel<i16, 1>>;
template <class Exec, class P>
using Grey = Filter<GreyRule, Exec, P, u8c1>;
template <class Exec, class P>
using Harris = Filter<HarrisRule, Exec, P, f32c1>;

/// Grey, a 5 by 5 Gaussian, and |Sobel x| + |Sobel y| as 16-bit numbers.
template <class Exec, class P>
struct Edges : Images<Exec, P, Pixel<i16, 1>> {
  using Images<Exec, P, Pixel<i16, 1>>::Images;

  Frame<Exec, u8c1> grey{this->given.width, this->given.height};
  Frame<Exec, u8c1> blurred{this->given.width, this->given.height};

  void loop(const Frame<Exec, Pixel<i16, 1>>& result, double sigma = 0) const {
    run_definition(this->exec, this->in.view, grey.view,
                   Luma{9798 / 0x1p15F, 19235 / 0x1p15F, 3735 / 0x1p15F});
    run_definition(this->exec, grey.view, blurred.view, gaussian_square(5, sigma));
    run_definition(this->exec, blurred.view, result.view, SobelSize{});
  }

  /// `steps` is how many of the first two steps may be 1 off. Each can move the result by 12.
  std::string check(int steps = 0, double sigma = 0) const {
    const Frame<Exec, Pixel<i16, 1>> expected(this->given.width, this->given.height);
    loop(expected, sigma);
    return this->compare(expected, {.absolute = 12.0 * steps});
  }
};

template <class Exec, class P>
struct Integral : Images<Exec, P, Pixel<i32, 1>> {
  Integral(const Exec& exec, const Case& c)
      : Images<Exec, P, Pixel<i32, 1>>(exec, c, c.width + 1, c.height + 1) {}

  std::string check() const {
    const auto in = to_host(this->in.view);
    std::vector<u32> sums(this->out.width());
    u32 row_sum = 0;
    return check_each(this->out.view, [&](std::size_t y, std::size_t x, std::size_t) {
      row_sum = x == 0 || y == 0 ? 0 : row_sum + in(y - 1, x - 1);
      return sums[x] += row_sum;
    });
  }
};

std::vector<u8> equalization_table(const HostValues<u8>& image);

/// The edges of an image, row by row, by OpenCV's rules.
std::vector<u8> canny_edges(const HostValues<u8>& image, int low, int high);

template <class Exec, class P>
struct Equalize : Images<Exec, P> {
  using Images<Exec, P>::Images;

  std::string check() const {
    const auto in = to_host(this->in.view);
    const auto table = equalization_table(in);
    return check_each(this->out.view,
                      [&](std::size_t y, std::size_t x, std::size_t) { return table[in(y, x)]; });
  }
};

template <class Exec, class P>
struct Canny : Images<Exec, P> {
  using Images<Exec, P>::Images;

  int low = static_cast<int>(this->given.integer("low"));
  int high = static_cast<int>(this->given.integer("high"));

  std::string check() const {
    const auto edges = canny_edges(to_host(this->in.view), low, high);
    return check_each(this->out.view, [&](std::size_t y, std::size_t x, std::size_t) {
      return edges[y * this->given.width + x];
    });
  }
};

}  // namespace tilework::bench::images
