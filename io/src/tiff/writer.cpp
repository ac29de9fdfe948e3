// Writes rasters as the pages of a TIFF file.
#include <algorithm>

#include "file.hpp"

namespace tilework::io::detail {
namespace {

constexpr std::size_t strip_bytes = 1 << 18;

std::size_t rounded_up(std::size_t extent, std::size_t step) {
  return (extent + step - 1) / step * step;
}

void write_tags(TiffFile& file, const Raster& raster, const TiffOptions& options) {
  const auto set = [&](std::uint32_t tag, std::size_t value) {
    file.require(TIFFSetField(file.handle(), tag, static_cast<std::uint32_t>(value)) != 0);
  };
  set(TIFFTAG_IMAGEWIDTH, raster.columns);
  set(TIFFTAG_IMAGELENGTH, raster.rows);
  set(TIFFTAG_SAMPLESPERPIXEL, raster.channels);
  set(TIFFTAG_BITSPERSAMPLE, raster.bits());
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_PHOTOMETRIC, raster.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  if (raster.channels % 2 == 0) {
    const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    file.require(TIFFSetField(file.handle(), TIFFTAG_EXTRASAMPLES, 1, &alpha) != 0);
  }
  if (options.compressed) {
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    set(TIFFTAG_ZIPQUALITY, 1);  // Several times faster than the default, for a little more.
  }
  if (options.tile_side > 0) {
    set(TIFFTAG_TILEWIDTH, options.tile_side);
    set(TIFFTAG_TILELENGTH, options.tile_side);
  } else {
    const std::size_t row_bytes = raster.columns * raster.channels * raster.bits() / 8;
    set(TIFFTAG_ROWSPERSTRIP, std::clamp<std::size_t>(strip_bytes / row_bytes, 1, raster.rows));
  }
}

// Each strip or tile is copied, since libtiff's predictor changes what it is given.
template <class Sample>
void write_samples(TiffFile& file, const RasterShape& shape, const std::vector<Sample>& samples,
                   std::size_t tile_side) {
  const bool is_tiled = tile_side > 0;
  const std::size_t height = is_tiled ? tile_side : file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP);
  const std::size_t length = shape.columns * shape.channels;
  const std::size_t piece_length = is_tiled ? tile_side * shape.channels : length;
  const auto write = is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
  std::vector<Sample> piece;
  std::uint32_t index = 0;
  for (std::size_t top = 0; top < shape.rows; top += height) {
    const std::size_t rows = std::min(height, shape.rows - top);
    for (std::size_t left = 0; left < length; left += piece_length) {
      piece.assign((is_tiled ? height : rows) * piece_length, 0);
      for (std::size_t row = 0; row < rows; ++row) {
        std::copy_n(&samples[(top + row) * length + left], std::min(piece_length, length - left),
                    &piece[row * piece_length]);
      }
      const auto bytes = static_cast<tmsize_t>(piece.size() * sizeof(Sample));
      file.require(write(file.handle(), index++, piece.data(), bytes) == bytes);
    }
  }
}

// With room for the directories, and for noise, which compression makes a little longer.
std::size_t most_bytes(std::span<const Raster> pages, const TiffOptions& options) {
  const Raster& each = pages.front();
  const std::size_t step = std::max<std::size_t>(options.tile_side, 1);
  const std::size_t pixels = rounded_up(each.rows, step) * rounded_up(each.columns, step);
  const std::size_t bytes = pixels * each.channels * each.bits() / 8;
  return pages.size() * (bytes + bytes / 8 + 1024);
}

}  // namespace

std::string encode_tiff(std::span<const Raster> pages, const TiffOptions& options) {
  if (options.tile_side % 16 != 0 || options.tile_side > max_tiff_tile_side) {
    throw std::runtime_error("the side of a tile is " + std::to_string(options.tile_side) +
                             ", but must be a multiple of 16 up to " +
                             std::to_string(max_tiff_tile_side));
  }
  const std::size_t bytes = most_bytes(pages, options);
  TiffFile file(bytes >> 32 != 0, bytes);
  for (const Raster& page : pages) {
    write_tags(file, page, options);
    std::visit([&](const auto& samples) { write_samples(file, page, samples, options.tile_side); },
               page.samples);
    file.require(TIFFWriteDirectory(file.handle()) != 0);
  }
  return file.take_bytes();
}

}  // namespace tilework::io::detail
