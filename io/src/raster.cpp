// What all codecs share: the limits and the memory of a raster, and the words for its shape.
#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "codecs.hpp"

namespace tilework::io::detail {
namespace {

std::string describe_samples(std::size_t channels, std::size_t bits) {
  return std::to_string(channels) + (channels == 1 ? " channel of " : " channels of ") +
         std::to_string(bits) + " bits";
}

std::string describe_fully(const Raster& raster) {
  return describe(raster) + " with " + describe_samples(raster.channels, raster.bits());
}

}  // namespace

std::string describe(const RasterShape& shape) {
  return std::to_string(shape.columns) + "x" + std::to_string(shape.rows) + " pixels";
}

void require_samples(const std::filesystem::path& path, const Raster& raster, std::size_t channels,
                     std::size_t bits) {
  if (raster.channels == channels && raster.bits() == bits) return;
  throw FileError(path, "holds " + describe_samples(raster.channels, raster.bits()) + ", not " +
                            describe_samples(channels, bits));
}

void require_within_limits(const RasterShape& shape) {
  if (shape.rows == 0 || shape.columns == 0) {
    throw std::runtime_error("an image of " + describe(shape) + " is empty");
  }
  if (std::max(shape.rows, shape.columns) > max_image_side ||
      shape.rows * shape.columns > max_image_pixels) {
    throw std::runtime_error("an image of " + describe(shape) + " is too large; the limits are " +
                             std::to_string(max_image_side) + " a side and " +
                             std::to_string(max_image_pixels) + " in all");
  }
}

void require_like_first(std::span<const Raster> pages, std::size_t index) {
  const Raster &first = pages.front(), &page = pages[index];
  if (RasterShape(page) == RasterShape(first) && page.bits() == first.bits()) return;
  throw std::runtime_error("the pages are no volume: page " + std::to_string(index + 1) + " has " +
                           describe_fully(page) + ", but page 1 has " + describe_fully(first));
}

Raster start_raster(const RasterShape& shape, bool sixteen_bits) {
  require_within_limits(shape);
  Raster raster{shape, {}};
  if (sixteen_bits) raster.samples = std::vector<std::uint16_t>();
  std::visit([&](auto& all) { all.reserve(shape.rows * shape.columns * shape.channels); },
             raster.samples);
  return raster;
}

unsigned char* row_to_fill(Raster& raster, std::size_t row) {
  const std::size_t length = raster.columns * raster.channels;
  return std::visit(
      [&](auto& all) {
        all.resize(std::max(all.size(), (row + 1) * length));
        return reinterpret_cast<unsigned char*>(&all[row * length]);
      },
      raster.samples);
}

std::string read_to_end(std::FILE* file) {
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
    bytes.append(block.data(), count);
  }
  if (std::ferror(file) != 0) throw std::system_error(errno, std::generic_category());
  return bytes;
}

}  // namespace tilework::io::detail
