// The workloads stencil.star and stencil.box, and Tilework's part in them.
#include <tilework/stencil/apply.hpp>

#include "problems.hpp"

namespace tilework::bench::volumes {
namespace {

Cost cost_of_sweep(const Case& c) {
  const Layers layers(c);
  return {.bytes = (layers.count(0) + layers.count(layers.ghosts)) * c.element_bytes,
          .memory = 2 * layers.count(0) * c.element_bytes};
}

Axis border_axis() { return Axis::choice("border", {"ghosts", "wrap"}); }

constexpr auto apply_stencil = [](auto& p) {
  const stencil::Options options{.border = stencil::Border::wrap, .ghosts = p.layers.ghosts};
  p.with_stencil([&](const auto& op) { stencil::apply(p.exec, p.in, p.out, op, options); });
};

const auto star =
    Workload<StarSweep, f32, f64>("stencil.star")
        .describe({.summary = "A user's star of 7 to 25 points",
                   .axes = {Axis::volume(), Axis::integer("radius", 1, 1, 4), border_axis()},
                   .cost = cost_of_sweep})
        .ours("tilework", "stencil::apply(exec, in, out, star, options)", apply_stencil);

const auto box =
    Workload<BoxSweep, f32, f64>("stencil.box")
        .describe({.summary = "A user's box of 27 points",
                   .axes = {Axis::volume(), border_axis()},
                   .cost = cost_of_sweep})
        .ours("tilework", "stencil::apply(exec, in, out, box, options)", apply_stencil);

}  // namespace
}  // namespace tilework::bench::volumes
