// Reads and writes image files on the host, without Kokkos.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <tilework/io/files.hpp>
#include <tilework/io/threads.hpp>
#include <variant>
#include <vector>

namespace tilework::io {

/// Files with a longer side or more pixels are refused from their header.
inline constexpr std::size_t max_image_side = std::size_t{1} << 20;
inline constexpr std::size_t max_image_pixels = std::size_t{1} << 30;
inline constexpr std::size_t max_tiff_tile_side = 4096;

struct RasterShape {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t channels = 0;  ///< 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA

  bool operator==(const RasterShape&) const = default;
};

/// The pixels of a file: tight rows of interleaved channels, in the host's byte order.
struct Raster : RasterShape {
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>> samples;

  std::size_t bits() const { return samples.index() == 0 ? 8 : 16; }
  bool operator==(const Raster&) const = default;
};

/// How a TIFF file is written. Other formats have no choices.
struct TiffOptions {
  bool compressed = false;    ///< by Deflate, which loses nothing
  std::size_t tile_side = 0;  ///< a multiple of 16, or 0 for strips
};

/// Reads a PNG, JPEG, TIFF, PGM or PPM file, whatever its name. Palettes are looked up,
/// transparency becomes an alpha channel, and other depths are scaled to the full range of 8 or 16
/// bits. A JPEG or TIFF is turned upright as its tag says. Throws FileError, also for a TIFF of
/// several pages. The threads decode a compressed TIFF.
Raster read_image(const std::filesystem::path& path, const Threads& threads = {});

/// The same for each page of a TIFF, without its thumbnails; another format is one page. Throws
/// FileError unless the pages have one shape and depth, and lie along one axis.
std::vector<Raster> read_volume(const std::filesystem::path& path, const Threads& threads = {});

/// Writes the format that the extension names (.png, .tif, .tiff, .pgm, .ppm or .pnm) through
/// replace_file. Throws FileError, also where the format would lose a channel. The threads
/// compress, and their number does not change the file.
void write_image(const std::filesystem::path& path, const Raster& raster,
                 const TiffOptions& options = {}, const Threads& threads = {});

/// The same for pages of one shape and depth. More than one need a TIFF.
void write_volume(const std::filesystem::path& path, std::span<const Raster> pages,
                  const TiffOptions& options = {}, const Threads& threads = {});

/// The bytes that write_image would write, for replace_files.
std::string encode_image(const std::filesystem::path& path, const Raster& raster,
                         const TiffOptions& options = {}, const Threads& threads = {});

/// Throws the FileError that write_image would meet for this name. Changes nothing.
void require_writable_image(const std::filesystem::path& path);

namespace detail {

/// Throws a FileError unless the raster from `path` has these channels and bits.
void require_samples(const std::filesystem::path& path, const Raster& raster, std::size_t channels,
                     std::size_t bits);

}  // namespace detail
}  // namespace tilework::io
