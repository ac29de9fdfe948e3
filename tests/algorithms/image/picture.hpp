// Images on the host, and trials that hold an operator against a reference.
#pragma once

#include <tilework/image/border.hpp>

#include <cstddef>
#include <functional>
#include <vector>

namespace tilework::test {

struct Picture {
  int rows = 0;
  int columns = 0;
  int channels = 1;
  std::vector<double> values = std::vector<double>(std::size_t(rows) * columns * channels);

  double& operator()(int row, int column, int channel = 0) {
    return values[(std::size_t(row) * columns + column) * channels + channel];
  }
  double operator()(int row, int column, int channel = 0) const {
    return values[(std::size_t(row) * columns + column) * channels + channel];
  }
};

/// What a channel type holds.
struct Range {
  double least;
  double most;
  bool is_whole;
};

/// Seeded noise over the whole range, with runs of its two ends.
Picture random_picture(int rows, int columns, int channels, const Range& range);

Picture cropped(const Picture& picture, const image::Rect& rect);

/// How an image lies in memory.
enum class Placement { aligned, tight, shifted, planar };

struct Strides {
  std::size_t offset;
  std::size_t row;
  std::size_t column;
  std::size_t channel;
  std::size_t size;  ///< With guards before and after.
};

Strides strides_of(const Picture& shape, Placement placement);

/// The elements of `picture` in their places, and a guard value everywhere else.
std::vector<double> laid_out(const Picture& picture, const Strides& strides);

/// The reverse. Fails the test if a guard has changed.
Picture gathered(const Picture& shape, const Strides& strides, std::vector<double> memory);

using Reference = std::function<Picture(const Picture&, const image::Options&)>;

/// An operator with its types, which writes a result of the size of `shape`.
struct Subject {
  Range input;
  Range output;
  int channels;
  std::function<Picture(const Picture& in, const Picture& shape, Placement, const image::Options&)>
      run;
  bool is_on_gpu = false;
};

/// Empty if `result` is within `tolerance` of `expected`, rounded and saturated to `range`.
std::string difference(const Picture& result, const Picture& expected, const Range& range,
                       double tolerance = 0);

/// Tries every border and placement, and interior rectangles, on sizes from one pixel to several
/// tiles.
void expect_matches(const Subject& subject, const Reference& reference, double tolerance = 0);

}  // namespace tilework::test
