// Patterns to label, and plain references for labels, regions and Otsu's level.
#pragma once

#include <string>
#include <vector>

#include "picture.hpp"

namespace tilework::test::objects {

struct Pattern {
  std::string name;
  Picture picture;
};

/// Noise of several densities, a chessboard, a comb, a winding line, stripes and a full image.
std::vector<Pattern> patterns(int rows, int columns);

/// Floods each component from its first pixel.
Picture flooded(const Picture& in, int neighbours);

/// A row for each label from 1 to `count`: area, the box's column, row, columns and rows, the
/// centroid's row and column, and the mean.
Picture measured(const Picture& labels, const Picture& values, int count);

/// OpenCV's, for bytes or for 16 bits.
int otsu_level(const Picture& in, bool has_bytes);

}  // namespace tilework::test::objects
