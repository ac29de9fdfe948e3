// The workloads that label, measure and threshold, through Tilework's public calls.
#include "objects.hpp"

#include <tilework/image/label.hpp>
#include <tilework/image/operators/otsu.hpp>

namespace tilework::bench::images {
namespace {

std::vector<Axis> pattern_axes(std::initializer_list<Axis> more = {}) {
  auto axes = image_axes({Axis::integer("neighbours", 8, 4, 8),
                          Axis::choice("pattern", {"blobs", "noise", "spiral", "chessboard"}),
                          Axis::real("density", 0.5, 0, 1)});
  axes.insert(axes.end(), more);
  return axes;
}

Cost label_cost(const Case& c) {
  if (c.integer("neighbours") % 4 != 0) throw std::invalid_argument("neighbours must be 4 or 8");
  if (!c.text("input").empty() && c.text("pattern") != "blobs") {
    throw std::invalid_argument("only the pattern blobs is made from an input");
  }
  return {.bytes = 5 * c.size, .memory = 24 * c.size};
}

/// A region takes 48 bytes, and more than that again in working memory and in the reference.
Cost regions_cost(const Case& c) {
  const std::size_t value_bytes = c.text("mean") == "f32" ? 4 : c.text("mean") == "u8" ? 1 : 0;
  const bool has_many = c.text("pattern") == "chessboard" && c.integer("neighbours") == 4;
  const std::size_t regions = c.size / (has_many ? 2 : c.text("pattern") == "noise" ? 7 : 100);
  const Cost labels = label_cost(c);
  return {.bytes = labels.bytes + value_bytes * c.size,
          .memory = labels.memory + 2 * value_bytes * c.size + 170 * regions};
}

template <class Problem>
void find_labels(Problem& p) {
  p.count = image::label(p.exec, p.in.view, p.out.view, image::Neighbours{p.neighbours});
}

template <class Problem>
void find_regions(Problem& p) {
  find_labels(p);
  if (p.mean == "u8") {
    image::measure_regions(p.exec, p.out.view, p.byte_values.view, p.regions);
  } else if (p.mean == "f32") {
    image::measure_regions(p.exec, p.out.view, p.float_values.view, p.regions);
  } else {
    image::measure_regions(p.exec, p.out.view, p.regions);
  }
}

const auto label_workload =
    Workload<Label, u8c1>("image.label")
        .describe({"Connected components, into i32", pattern_axes(), label_cost})
        .ours("tilework", "image::label(exec, in, labels, neighbours)",
              [](auto& p) { find_labels(p); });

const auto regions_workload =
    Workload<Regions, u8c1>("image.regions")
        .describe({"Connected components and their measurements",
                   pattern_axes({Axis::choice("mean", {"none", "u8", "f32"})}), regions_cost})
        .ours("tilework", "image::label, then image::measure_regions(exec, labels, regions)",
              [](auto& p) { find_regions(p); });

const auto otsu_workload =
    Workload<Otsu, u8c1, u16c1>("image.otsu")
        .describe({"Otsu's threshold", image_axes(),
                   [](const Case& c) {
                     return Cost{.bytes = 2 * c.array_bytes(), .memory = 4 * c.array_bytes()};
                   }})
        .ours("tilework", "image::apply(exec, in, out, image::otsu())",
              [](auto& p) { image::apply(p.exec, p.in.view, p.out.view, image::otsu()); });

}  // namespace
}  // namespace tilework::bench::images
