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

// Writes the strips or tiles from `first` to `end`. Each is copied, since libtiff's predictor
// changes what it is given.
template <class Sample>
void write_pieces(TiffFile& file, const RasterShape& shape, const std::vector<Sample>& samples,
                  std::size_t first, std::size_t end) {
  const bool is_tiled = TIFFIsTiled(file.handle()) != 0;
  const std::size_t height =
      file.field<std::uint32_t>(is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  const std::size_t length = shape.columns * shape.channels;
  const std::size_t piece_length = is_tiled ? height * shape.channels : length;
  const std::size_t across = (length + piece_length - 1) / piece_length;
  const auto write = is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
  std::vector<Sample> piece;
  for (std::size_t index = first; index < end; ++index) {
    const std::size_t top = index / across * height;
    const std::size_t left = index % across * piece_length;
    const std::size_t rows = std::min(height, shape.rows - top);
    piece.assign((is_tiled ? height : rows) * piece_length, 0);
    for (std::size_t row = 0; row < rows; ++row) {
      std::copy_n(&samples[(top + row) * length + left], std::min(piece_length, length - left),
                  &piece[row * piece_length]);
    }
    const auto bytes = static_cast<tmsize_t>(piece.size() * sizeof(Sample));
    file.require(write(file.handle(), index, piece.data(), bytes) == bytes);
  }
}

void write_pieces(TiffFile& file, const Raster& page, std::size_t first, std::size_t end) {
  std::visit([&](const auto& samples) { write_pieces(file, page, samples, first, end); },
             page.samples);
}

// With room for the directories, and for noise, which compression makes a little longer.
std::size_t most_bytes(std::span<const Raster> pages, const TiffOptions& options) {
  const Raster& each = pages.front();
  const std::size_t step = std::max<std::size_t>(options.tile_side, 1);
  const std::size_t pixels = rounded_up(each.rows, step) * rounded_up(each.columns, step);
  const std::size_t bytes = pixels * each.channels * each.bits() / 8;
  return pages.size() * (bytes + bytes / 8 + 1024);
}

// libtiff's encoders keep their state in the handle, so each share of the pieces goes into a file
// of its own, and is copied from there.
void compress_on_threads(TiffFile& file, const Raster& page, const TiffOptions& options,
                         std::size_t pieces, const Threads& threads) {
  std::vector<std::string> compressed(pieces);
  for_each_share(threads, pieces, [&](std::size_t first, std::size_t end) {
    TiffFile own(true, most_bytes({&page, 1}, options) / pieces * (end - first));
    write_tags(own, page, options);
    write_pieces(own, page, first, end);
    for (std::size_t i = first; i < end; ++i) compressed[i] = own.written_piece(i);
  });
  const auto write = options.tile_side > 0 ? TIFFWriteRawTile : TIFFWriteRawStrip;
  for (std::size_t i = 0; i < pieces; ++i) {
    const auto bytes = static_cast<tmsize_t>(compressed[i].size());
    file.require(write(file.handle(), i, compressed[i].data(), bytes) == bytes);
  }
}

void write_page(TiffFile& file, const Raster& page, const TiffOptions& options,
                const Threads& threads) {
  write_tags(file, page, options);
  const std::size_t pieces =
      options.tile_side > 0 ? TIFFNumberOfTiles(file.handle()) : TIFFNumberOfStrips(file.handle());
  if (options.compressed && threads.count > 1 && pieces > 1) {
    compress_on_threads(file, page, options, pieces, threads);
  } else {
    write_pieces(file, page, 0, pieces);
  }
  file.require(TIFFWriteDirectory(file.handle()) != 0);
}

}  // namespace

std::string encode_tiff(std::span<const Raster> pages, const TiffOptions& options,
                        const Threads& threads) {
  if (options.tile_side % 16 != 0 || options.tile_side > max_tiff_tile_side) {
    throw std::runtime_error("the side of a tile is " + std::to_string(options.tile_side) +
                             ", but must be a multiple of 16 up to " +
                             std::to_string(max_tiff_tile_side));
  }
  const std::size_t bytes = most_bytes(pages, options);
  TiffFile file(bytes >> 32 != 0, bytes);
  for (const Raster& page : pages) write_page(file, page, options, threads);
  return file.take_bytes();
}

}  // namespace tilework::io::detail
