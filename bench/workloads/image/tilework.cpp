// The image workloads, through Tilework's public calls.
#include <tilework/image.hpp>

#include "resize.hpp"

namespace tilework::bench::images {
namespace {

/// For a result of `OutBytes` per pixel, or of the input's type. A reference takes as much again,
/// and the images between the steps of a reference or a peer `Between` bytes per pixel.
template <int OutBytes = 0, int Between = 0>
Cost image_cost(const Case& c) {
  const std::size_t out = OutBytes == 0 ? c.array_bytes() : OutBytes * c.size;
  return {.bytes = c.array_bytes() + out, .memory = 2 * (c.array_bytes() + out) + Between * c.size};
}

Cost odd_window_cost(const Case& c) {
  if (c.integer("window") % 2 == 0) throw std::invalid_argument("the window must be odd");
  return image_cost(c);
}

template <class Problem, class Op>
void apply_to(Problem& p, const Op& op) {
  image::apply(p.exec, p.in.view, p.out.view, op);
}

/// As a user would write it.
struct SharpenFunctor : image::Local<1> {
  template <class Window>
  KOKKOS_FUNCTION int operator()(const Window& w) const {
    return 5 * w(0, 0) - w(-1, 0) - w(1, 0) - w(0, -1) - w(0, 1);
  }
};

const auto grey_workload = Workload<Grey, u8c3>("image.grey")
                               .describe({"RGB to grey", image_axes(), image_cost<1>})
                               .ours("tilework", "image::apply(exec, in, out, image::grey())",
                                     [](auto& p) { apply_to(p, image::grey()); });

const auto gaussian_workload =
    Workload<Gaussian, u8c1, u8c3, f32c1, u16c1, u8c4>("image.gaussian")
        .describe({"Gaussian blur",
                   image_axes({Axis::integer("window", 5, 3, WeightedSquare::most_size)}),
                   odd_window_cost})
        .ours("tilework", "image::apply(exec, in, out, image::gaussian(window))",
              [](auto& p) { apply_to(p, image::gaussian(p.window)); });

const auto box_workload =
    Workload<Box, u8c1, u16c1, u8c4>("image.box")
        .describe(
            {"Mean of a square", image_axes({Axis::integer("window", 5, 1, 255)}), image_cost<>})
        .ours("tilework", "image::apply(exec, in, out, image::box(window))",
              [](auto& p) { apply_to(p, image::box(p.window)); });

const auto median_workload =
    Workload<Median, u8c1, u16c1, u8c4>("image.median")
        .describe({"Median of a square", image_axes({Axis::integer("window", 3, 3, 31)}),
                   [](const Case& c) {
                     if (c.text("type") == "u16c1" && c.integer("window") > 7) {
                       throw std::invalid_argument("only bytes have a window above 7");
                     }
                     return odd_window_cost(c);
                   }})
        .ours("tilework", "image::apply(exec, in, out, image::median(window))",
              [](auto& p) { apply_to(p, image::median(p.window)); });

const auto erode_workload =
    Workload<Erode, u8c1, u16c1, u8c4>("image.erode")
        .describe({"Least value of a square", image_axes({Axis::integer("window", 3, 3, 63)}),
                   odd_window_cost})
        .ours("tilework", "image::apply(exec, in, out, image::erode(window))",
              [](auto& p) { apply_to(p, image::erode(p.window)); });

const auto dilate_workload =
    Workload<Dilate, u8c1, u16c1, u8c4>("image.dilate")
        .describe({"Greatest value of a square", image_axes({Axis::integer("window", 3, 3, 63)}),
                   odd_window_cost})
        .ours("tilework", "image::apply(exec, in, out, image::dilate(window))",
              [](auto& p) { apply_to(p, image::dilate(p.window)); });

const auto sobel_workload =
    Workload<Sobel, u8c1>("image.sobel")
        .describe({"Sobel derivative along x, into i16", image_axes(), image_cost<2>})
        .ours("tilework", "image::apply(exec, in, out, image::sobel_x())",
              [](auto& p) { apply_to(p, image::sobel_x()); });

const auto harris_workload =
    Workload<Harris, u8c1>("image.harris")
        .describe({"Harris corner response, into f32", image_axes(), image_cost<4, 24>})
        .ours("tilework", "image::apply(exec, in, out, image::harris())",
              [](auto& p) { apply_to(p, image::harris()); });

const auto integral_workload =
    Workload<Integral, u8c1>("image.integral")
        .describe({"Integral image of wrapping 32-bit sums", image_axes(), image_cost<4>})
        .ours("tilework", "image::wrapping_integral(exec, in, out)",
              [](auto& p) { image::wrapping_integral(p.exec, p.in.view, p.out.view); });

const auto pyr_down_workload =
    Workload<PyrDown, u8c1, u16c1, u8c4>("image.pyr_down")
        .describe({"Gaussian blur at half the size", image_axes(),
                   [](const Case& c) {
                     const std::size_t in = c.array_bytes();
                     return Cost{.bytes = in + in / 4, .memory = 2 * in};
                   }})
        .ours("tilework", "image::apply(exec, in, out, image::pyr_down())",
              [](auto& p) { apply_to(p, image::pyr_down()); });

/// Where an image shrinks by much, only the area reads all its rows.
Cost resize_cost(const Case& c) {
  const std::size_t rows = resized_length(c, c.height);
  const std::size_t out = resized_length(c, c.width) * rows * c.element_bytes;
  const Method interpolation = interpolation_of(c);
  if (interpolation == Method::area && c.integer("percent") > 100) {
    throw std::invalid_argument("by area, percent must not be above 100");
  }
  const std::size_t read =
      interpolation == Method::area
          ? c.height
          : std::min(c.height, interpolation == Method::linear ? 2 * rows : rows);
  return {.bytes = read * c.width * c.element_bytes + out, .memory = 2 * (c.array_bytes() + out)};
}

const auto resize_workload =
    Workload<Resize, u8c1, u8c3, f32c1, u16c1, u8c4>("image.resize")
        .describe({"Resizing to a percentage of the width and height",
                   image_axes({Axis::integer("percent", 67, 1, 400),
                               Axis::choice("interpolation", {"linear", "nearest", "area"})}),
                   resize_cost})
        .ours("tilework",
              "image::apply(exec, in, out, image::resize(width, height, interpolation))",
              [](auto& p) {
                const auto interpolation = static_cast<image::Interpolation>(p.interpolation);
                apply_to(p, image::resize(p.out.width(), p.out.height(), interpolation));
              });

const auto equalize_workload =
    Workload<Equalize, u8c1>("image.equalize")
        .describe({"Histogram equalisation", image_axes(), image_cost<>})
        .ours("tilework", "image::apply(exec, in, out, image::equalize())",
              [](auto& p) { apply_to(p, image::equalize()); });

const auto canny_workload =
    Workload<Canny, u8c1>("image.canny")
        .describe(
            {"Canny's edges",
             image_axes({Axis::integer("low", 72, 0, 2040), Axis::integer("high", 256, 0, 2040)}),
             [](const Case& c) {
               if (c.integer("low") > c.integer("high"))
                 throw std::invalid_argument("low must not be above high");
               return image_cost<0, 8>(c);
             }})
        .ours("tilework", "image::apply(exec, in, out, image::canny(low, high))",
              [](auto& p) { apply_to(p, image::canny(p.low, p.high)); });

const auto sharpen_workload =
    Workload<Sharpen, u8c1>("image.sharpen")
        .describe({"A user's own 3 by 3 functor", image_axes(), image_cost<>})
        .ours("tilework", "image::apply(exec, in, out, functor)",
              [](auto& p) { apply_to(p, SharpenFunctor{}); });

auto edge_chain() { return image::grey() | image::gaussian<5>() | image::sobel_magnitude(); }

const auto edges_workload =
    Workload<Edges, u8c3>("image.edges")
        .describe(
            {"Grey, Gaussian 5 and Sobel magnitude, into i16", image_axes(), image_cost<2, 4>})
        .ours("tilework", "image::apply(exec, in, out, grey() | gaussian<5>() | sobel_magnitude())",
              [](auto& p) { apply_to(p, edge_chain()); })
        .ours("staged", "image::apply(exec, in, out, image::staged(chain))",
              [](auto& p) { apply_to(p, image::staged(edge_chain())); });

}  // namespace
}  // namespace tilework::bench::images
