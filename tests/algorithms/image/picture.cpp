// The part of the image tests that does not depend on types or backends.
#include "picture.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

namespace tilework::test {
namespace {

constexpr double guard = 99;

template <class Visit>
void for_each_element(const Picture& shape, const Visit& visit) {
  for (int row = 0; row < shape.rows; ++row) {
    for (int column = 0; column < shape.columns; ++column) {
      for (int channel = 0; channel < shape.channels; ++channel) visit(row, column, channel);
    }
  }
}

std::size_t place_of(const Strides& strides, int row, int column, int channel) {
  return strides.offset + row * strides.row + column * strides.column + channel * strides.channel;
}

}  // namespace

Picture random_picture(int rows, int columns, int channels, const Range& range) {
  Picture picture{rows, columns, channels};
  std::mt19937 random(rows * 1000 + columns);
  std::uniform_real_distribution<float> share(0, 1);
  for_each_element(picture, [&](int row, int column, int channel) {
    const int patch = (row / 9 + column / 9) % 11;
    const double value = range.least + (range.most - range.least) * (patch == 4   ? 1.0F
                                                                     : patch == 5 ? 0.0F
                                                                                  : share(random));
    picture(row, column, channel) = range.is_whole ? std::round(value) : static_cast<float>(value);
  });
  return picture;
}

Picture cropped(const Picture& picture, const image::Rect& rect) {
  Picture part{rect.rows, rect.columns, picture.channels};
  for_each_element(part, [&](int row, int column, int channel) {
    part(row, column, channel) = picture(rect.row + row, rect.column + column, channel);
  });
  return part;
}

Strides strides_of(const Picture& shape, Placement placement) {
  const std::size_t rows = shape.rows;
  const std::size_t channels = shape.channels;
  const std::size_t tight = shape.columns * channels;
  const std::size_t padded = (tight + 31) / 16 * 16;
  switch (placement) {
    case Placement::aligned:
      return {16, padded, channels, 1, 32 + rows * padded};
    case Placement::tight:
      return {0, tight, channels, 1, rows * tight};
    case Placement::shifted:
      return {3, padded + 1, channels, 1, 8 + rows * (padded + 1)};
    default:
      return {1, 1, rows + 1, (rows + 1) * shape.columns, 2 + (rows + 1) * tight};
  }
}

std::vector<double> laid_out(const Picture& picture, const Strides& strides) {
  std::vector<double> memory(strides.size, guard);
  for_each_element(picture, [&](int row, int column, int channel) {
    memory[place_of(strides, row, column, channel)] = picture(row, column, channel);
  });
  return memory;
}

Picture gathered(const Picture& shape, const Strides& strides, std::vector<double> memory) {
  Picture picture{shape.rows, shape.columns, shape.channels};
  for_each_element(picture, [&](int row, int column, int channel) {
    picture(row, column, channel) =
        std::exchange(memory[place_of(strides, row, column, channel)], guard);
  });
  EXPECT_EQ(std::count(memory.begin(), memory.end(), guard), std::ssize(memory))
      << "written outside the image";
  return picture;
}

std::string difference(const Picture& result, const Picture& expected, const Range& range,
                       double tolerance) {
  if (result.values.size() != expected.values.size()) return "the sizes differ";
  std::ostringstream first;
  int wrong = 0;
  for_each_element(result, [&](int row, int column, int channel) {
    double right = expected(row, column, channel);
    if (range.is_whole)
      right = std::clamp(tolerance == 0 ? std::nearbyint(right) : right, range.least, range.most);
    const double value = result(row, column, channel);
    if (value == right || std::abs(value - right) <= tolerance || wrong++ > 0) return;
    first << "(" << row << ", " << column << ", " << channel << ") is " << value << ", not "
          << right;
  });
  return wrong == 0 ? "" : std::to_string(wrong) + " wrong; " + first.str();
}

void expect_matches(const Subject& subject, const Reference& reference, double tolerance) {
  // Tiles are at most 256 columns wide for one channel of bytes, and 128 for most other pixels.
  const bool is_narrow = subject.channels > 1 || subject.input.most != 255;
  const int tile = is_narrow ? 128 : 256;
  std::vector<std::pair<int, int>> sizes{
      {1, 1}, {2, 3}, {1, 37}, {35, 1}, {7, 19}, {47, tile + 19}, {68, 2 * tile + 16}, {700, 9}};
  // A real GPU takes the smaller ones pixel by pixel.
  if (subject.is_on_gpu) sizes.emplace_back(901, 811);
  int turn = 3;
  for (const auto& [rows, columns] : sizes) {
    const Picture in = random_picture(rows, columns, subject.channels, subject.input);
    // Only the largest have tiles that touch no border, and two trials of each are enough.
    for (int border = rows * columns > 16000 ? 3 : 0; border < 5; ++border, ++turn) {
      image::Options options{static_cast<image::Border>(border), 7};
      Picture expected = reference(in, options);
      if (turn % 3 == 2 && rows > 2) {
        const int left = expected.columns * (turn % 4) / 7;
        options.interior = {left, turn % 2, expected.columns - left - left / 2, expected.rows - 2};
        expected = cropped(expected, *options.interior);
      }
      const Picture result = subject.run(in, expected, static_cast<Placement>(turn % 4), options);
      ASSERT_EQ(difference(result, expected, subject.output, tolerance), "")
          << rows << " rows, " << columns << " columns, border " << border << ", placement "
          << turn % 4 << (options.interior ? ", interior" : "");
    }
  }
}

}  // namespace tilework::test
