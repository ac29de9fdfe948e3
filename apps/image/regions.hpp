// The option --regions: measures the labelled components in the input, as a CSV table.
#pragma once

#include <array>
#include <charconv>
#include <string>

#include "brightness.hpp"

namespace tilework::apps {

/// The components of `labelled`, with the mean brightness of `input` at the labels' size.
template <class Exec>
std::vector<image::Region> regions_of(const Picture<Exec>& labelled, Picture<Exec> input) {
  const std::size_t rows = labelled.rows(), columns = labelled.columns();
  drop_colour(input);
  if (input.rows() != rows || input.columns() != columns) {
    input.resize(rows, columns, image::Interpolation::area);
  }
  const auto measure = [&](const auto& values) {
    const Buffer<image::Region, Exec> regions(input.exec, labelled.component_count);
    image::measure_regions(input.exec, std::get<1>(labelled.planes)[0], values, regions);
    std::vector<image::Region> on_host;
    regions.download(input.exec, on_host);
    return on_host;
  };
  const auto measure_planes = [&](const auto& planes) {
    if (planes.size() == 1) return measure(planes[0]);
    const auto weights = input.weights_of(planes[1]);
    const auto totals = measure(weights);
    auto regions = measure(input.template combined<float>(planes[0], weights, image::multiply()));
    for (std::size_t i = 0; i < regions.size(); ++i) regions[i].mean /= totals[i].mean;
    return regions;
  };
  return std::visit(measure_planes, input.planes);
}

/// Each number has the fewest digits that read back as the same double.
inline std::string to_csv(const std::vector<image::Region>& regions) {
  std::string text = "label,area,left,top,width,height,centroid_x,centroid_y,mean\n";
  std::array<char, 32> digits{};
  const auto append = [&](auto... numbers) {
    ((text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), numbers).ptr) += ','),
     ...);
    text.back() = '\n';
  };
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const image::Region& region = regions[i];
    append(i + 1, region.area, region.box.column, region.box.row, region.box.columns,
           region.box.rows, region.column, region.row, region.mean);
  }
  return text;
}

}  // namespace tilework::apps
