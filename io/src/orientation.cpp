// Turns a photograph upright. Cameras store the sensor's rows, and note in Exif how they were held.
#include <algorithm>
#include <utility>

#include "codecs.hpp"

namespace tilework::io::detail {

// From the first directory of the segment's TIFF structure.
std::size_t exif_orientation(std::string_view segment) {
  constexpr std::string_view signature("Exif\0\0", 6);
  constexpr std::size_t orientation_tag = 0x0112;
  constexpr std::size_t entry_bytes = 12;
  if (!segment.starts_with(signature)) return 0;
  const std::string_view tiff = segment.substr(signature.size());
  const auto number = [&](std::size_t offset, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < bytes && offset + bytes <= tiff.size(); ++i) {
      const std::size_t place = tiff.starts_with("MM") ? i : bytes - 1 - i;
      value = value * 256 + static_cast<unsigned char>(tiff[offset + place]);
    }
    return value;
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + i * entry_bytes;
    if (number(entry, 2) == orientation_tag) return number(entry + 8, 2);
  }
  return 0;
}

void turn_upright(Raster& raster, std::size_t orientation) {
  if (orientation < 2 || orientation > 8) return;
  const bool transposed = orientation >= 5;
  const bool rows_reversed =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const bool columns_reversed =
      orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;

  const RasterShape stored = raster;
  if (transposed) std::swap(raster.rows, raster.columns);
  const auto turn = [&]<class Sample>(std::vector<Sample>& samples) {
    std::vector<Sample> upright(samples.size());
    for (std::size_t row = 0; row < stored.rows; ++row) {
      for (std::size_t column = 0; column < stored.columns; ++column) {
        std::size_t y = rows_reversed ? stored.rows - 1 - row : row;
        std::size_t x = columns_reversed ? stored.columns - 1 - column : column;
        if (transposed) std::swap(y, x);
        std::copy_n(&samples[(row * stored.columns + column) * stored.channels], stored.channels,
                    &upright[(y * raster.columns + x) * stored.channels]);
      }
    }
    samples = std::move(upright);
  };
  std::visit(turn, raster.samples);
}

}  // namespace tilework::io::detail
