// The patterns that the workloads label, and references for what is found in them. All on the host.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tilework::bench::images {

/// An image with tight rows.
template <class T>
struct Plane {
  int width = 0;
  int height = 0;
  std::vector<T> values = std::vector<T>(std::size_t(width) * height);

  T& operator()(int y, int x) { return values[std::size_t(y) * width + x]; }
  const T& operator()(int y, int x) const { return values[std::size_t(y) * width + x]; }
};

using Bytes = Plane<std::uint8_t>;
using Labels = Plane<std::int32_t>;

/// Grey hills of about 40 pixels, with smaller ones on them.
Bytes hills(int width, int height);

/// 255 in the brightest pixels, which are at most the share `density` of all.
Bytes brightest(Bytes grey, double density);

Bytes noise(int width, int height, double density);
/// One line, a pixel wide and a pixel apart, from the edge to the centre.
Bytes spiral(int width, int height);
Bytes chessboard(int width, int height);

struct Components {
  Labels labels;
  std::size_t count = 0;
};

/// Floods each component from its first pixel.
Components flood_components(const Bytes& mask, int neighbours);

/// For each of the `expected` components, the label that another numbering gives it. Empty if that
/// does not part the foreground in the same way.
std::vector<std::int32_t> renumbering(const Components& expected, const Labels& other);

/// Whether no label of `other` is in two of the `expected` components.
bool keeps_apart(const Components& expected, const Labels& other);

struct Measures {
  std::int64_t area = 0;
  int left = 0;
  int top = 0;
  int columns = 0;
  int rows = 0;
  double row = 0;
  double column = 0;
  double mean = 0;
};

/// `values` may have no pixels.
std::vector<Measures> measure_components(const Components& components, const Bytes& values);

/// What is wrong with the measures of a region, or nothing.
std::string compare_measures(std::size_t label, const Measures& found, const Measures& expected);

/// The variance between the values up to each level and those above it.
std::vector<double> variances_between(const std::vector<std::size_t>& histogram);

}  // namespace tilework::bench::images
