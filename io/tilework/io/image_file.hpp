// Reads and writes image files on the host, without Kokkos.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <tilework/io/files.hpp>
#include <variant>
#include <vector>

namespace tilework::io {

/// Files with a longer side or more pixels are refused from their header.
inline constexpr std::size_t max_image_side = std::size_t{1} << 20;
inline constexpr std::size_t max_image_pixels = std::size_t{1} << 30;

struct RasterShape {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t channels = 0;  ///< 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA

  bool operator==(const RasterShape&) const = default;
};

/// The pixels of a file: tight rows of interleaved channels, in the host's byte order.
struct Raster : RasterShape {
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>> samples;

  bool operator==(const Raster&) const = default;
};

/// Reads a PNG, JPEG, PGM or PPM file, whatever its name. Palettes are looked up, transparency
/// becomes an alpha channel, and other depths are scaled to the full range of 8 or 16 bits. A JPEG
/// is turned upright as its Exif tag says. Throws FileError.
Raster read_image(const std::filesystem::path& path);

/// Writes the format that the extension names (.png, .pgm, .ppm or .pnm) through replace_file.
/// Throws FileError, also where the format would lose a channel.
void write_image(const std::filesystem::path& path, const Raster& raster);

/// Throws the FileError that write_image would meet for this name. Changes nothing.
void require_writable_image(const std::filesystem::path& path);

}  // namespace tilework::io
