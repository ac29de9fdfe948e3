// Makes the patterns for labelling, and the references of labels, regions and Otsu's level.
#include "patterns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tilework/bench/data.hpp>
#include <utility>

namespace tilework::bench::images {
namespace {

template <class Value>
Bytes drawn(int width, int height, const Value& value) {
  Bytes plane{width, height};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) plane(y, x) = value(y, x);
  }
  return plane;
}

/// Random heights on a grid of `Cell` pixels, and straight slopes between them.
template <int Cell>
int slope_at(int y, int x) {
  const auto corner = [&](int down, int across) {
    return Random{Cell, 0, 255}(std::uint64_t(y / Cell + down) << 25U | (x / Cell + across));
  };
  const auto between = [](std::int64_t first, std::int64_t second, int place) {
    return first * (Cell - place % Cell) + second * (place % Cell);
  };
  return int(
      between(between(corner(0, 0), corner(0, 1), x), between(corner(1, 0), corner(1, 1), x), y) /
      Cell / Cell);
}

}  // namespace

Bytes hills(int width, int height) {
  return drawn(width, height,
               [](int y, int x) { return (3 * slope_at<23>(y, x) + slope_at<5>(y, x)) / 4; });
}

Bytes brightest(Bytes grey, double density) {
  std::array<std::size_t, 256> counts{};
  for (const auto value : grey.values) ++counts[value];
  int level = 255;
  for (double room = density * double(grey.values.size()); level >= 0; --level) {
    room -= double(counts[level]);
    if (room < 0) break;
  }
  for (auto& value : grey.values) value = value > level ? 255 : 0;
  return grey;
}

Bytes noise(int width, int height, double density) {
  const Random random{1, 0, 999999};
  return drawn(width, height, [&](int y, int x) {
    return double(random(std::uint64_t(y) * width + x)) < density * 1e6 ? 255 : 0;
  });
}

Bytes spiral(int width, int height) {
  return drawn(width, height, [&](int y, int x) {
    // Every other ring is drawn. Each is cut below its first corner, and bridged to the next.
    const int ring = std::min({x, y, width - 1 - x, height - 1 - y});
    const bool is_turn = x == ring && y == ring + 1;
    return (ring % 2 == 0) != is_turn ? 255 : 0;
  });
}

Bytes chessboard(int width, int height) {
  return drawn(width, height, [](int y, int x) { return (x + y) % 2 == 0 ? 255 : 0; });
}

Components flood_components(const Bytes& mask, int neighbours) {
  Components found{{mask.width, mask.height}};
  std::vector<std::pair<int, int>> pending;
  const auto is_new = [&](int y, int x) { return mask(y, x) != 0 && found.labels(y, x) == 0; };
  const auto reach = [&](int y, int x) {
    found.labels(y, x) = std::int32_t(found.count);
    pending.emplace_back(y, x);
  };
  const auto flood = [&] {
    while (!pending.empty()) {
      const auto [y, x] = pending.back();
      pending.pop_back();
      for (int j = std::max(y - 1, 0); j < std::min(y + 2, mask.height); ++j) {
        for (int i = std::max(x - 1, 0); i < std::min(x + 2, mask.width); ++i) {
          if ((neighbours == 8 || i == x || j == y) && is_new(j, i)) reach(j, i);
        }
      }
    }
  };
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      if (!is_new(y, x)) continue;
      ++found.count;
      reach(y, x);
      flood();
    }
  }
  return found;
}

bool keeps_apart(const Components& expected, const Labels& other) {
  std::vector<std::int32_t> component_of(other.values.size() + 1);
  for (std::size_t i = 0; i < other.values.size(); ++i) {
    const std::int32_t component = expected.labels.values[i];
    if (component == 0) continue;
    const auto label = std::size_t(other.values[i]);
    if (label >= component_of.size()) return false;
    if (component_of[label] != 0 && component_of[label] != component) return false;
    component_of[label] = component;
  }
  return true;
}

std::vector<std::int32_t> renumbering(const Components& expected, const Labels& other) {
  std::vector<std::int32_t> others;
  for (std::size_t i = 0; i < other.values.size(); ++i) {
    const std::size_t label = expected.labels.values[i];
    if (label > others.size()) others.push_back(other.values[i]);
    if (label != 0 && others[label - 1] != other.values[i]) return {};
  }
  return keeps_apart(expected, other) ? others : std::vector<std::int32_t>{};
}

std::vector<Measures> measure_components(const Components& components, const Bytes& values) {
  std::vector<Measures> all(components.count);
  for (int y = 0; y < components.labels.height; ++y) {
    for (int x = 0; x < components.labels.width; ++x) {
      if (components.labels(y, x) == 0) continue;
      Measures& region = all[components.labels(y, x) - 1];
      if (region.area++ == 0) region = {.area = 1, .left = x, .top = y};
      const int end = std::max(region.left + region.columns, x + 1);
      region.left = std::min(region.left, x);
      region.columns = end - region.left;
      region.rows = y + 1 - region.top;
      region.row += y;
      region.column += x;
      if (!values.values.empty()) region.mean += values(y, x);
    }
  }
  for (Measures& region : all) {
    for (double* sum : {&region.row, &region.column, &region.mean}) *sum /= double(region.area);
  }
  return all;
}

std::string compare_measures(std::size_t label, const Measures& found, const Measures& expected) {
  const auto numbers = [](const Measures& m) {
    return std::array{double(m.area), double(m.left), double(m.top), double(m.columns),
                      double(m.rows), m.row,          m.column,      m.mean};
  };
  constexpr std::array names{"area",   "first column", "first row",   "width",
                             "height", "mean row",     "mean column", "mean value"};
  const auto values = numbers(found);
  const auto references = numbers(expected);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::abs(values[i] - references[i]) <= 1e-12 * references[i]) continue;
    return "the " + std::string(names[i]) + " of region " + std::to_string(label) + " is " +
           std::to_string(values[i]) + ", but should be " + std::to_string(references[i]);
  }
  return {};
}

std::vector<double> variances_between(const std::vector<std::size_t>& histogram) {
  const auto pixels = double(std::accumulate(histogram.begin(), histogram.end(), std::size_t{0}));
  double mean = 0;
  for (std::size_t i = 0; i < histogram.size(); ++i) mean += double(i * histogram[i]) / pixels;
  std::vector<double> variances;
  double dark = 0;
  double deviation = 0;
  for (std::size_t i = 0; i < histogram.size(); ++i) {
    dark += double(histogram[i]);
    deviation += double(histogram[i]) * (double(i) - mean);
    const double weight = dark * (pixels - dark);
    variances.push_back(weight == 0 ? 0 : deviation * deviation / weight);
  }
  return variances;
}

}  // namespace tilework::bench::images
