// The image codecs and what they share. They throw std::runtime_error with the cause alone.
#pragma once

#include <csetjmp>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <tilework/io/image_file.hpp>

namespace tilework::io::detail {

Raster decode_png(std::FILE* file);
Raster decode_jpeg(std::FILE* file);
Raster decode_pnm(std::FILE* file);
Raster decode_tiff(std::FILE* file, const Threads& threads);
std::vector<Raster> decode_tiff_volume(std::FILE* file, const Threads& threads);

std::string encode_png(const Raster& raster, const Threads& threads);
/// `channels` is 1 for PGM and 3 for PPM, which repeats a grey value.
std::string encode_pnm(const Raster& raster, std::size_t channels);
std::string encode_tiff(std::span<const Raster> pages, const TiffOptions& options,
                        const Threads& threads);

/// The orientation tag of an Exif segment, or 0.
std::size_t exif_orientation(std::string_view segment);

/// `orientation` is the value of TIFF's and Exif's tag. Those outside 2 to 8 change nothing.
void turn_upright(Raster& raster, std::size_t orientation);

inline constexpr const char* cut_off = "the file is cut off";
inline constexpr const char* unknown_format = "not a PNG, JPEG, TIFF, PGM or PPM file";

/// Such as "640x480 pixels".
std::string describe(const RasterShape& shape);

/// Refuses an empty shape and one past the limits.
void require_within_limits(const RasterShape& shape);

/// Refuses a page of another shape or depth than the first.
void require_like_first(std::span<const Raster> pages, std::size_t index);

/// A raster without rows yet. Its memory is reserved but untouched, so a short file with a
/// boastful header costs nothing.
Raster start_raster(const RasterShape& shape, bool sixteen_bits);

/// The memory of a row, by which the raster grows if need be.
unsigned char* row_to_fill(Raster& raster, std::size_t row);

std::string read_to_end(std::FILE* file);

/// Turns the errors of a C library, whose handlers must not return or throw, into exceptions.
class ErrorTrap {
 public:
  /// Runs calls into the library. They must create nothing that has a destructor.
  template <class Calls>
  void run(const Calls& calls) {
    if (setjmp(resume_) != 0) throw std::runtime_error(cause_);  // NOLINT(cert-err52-cpp)
    calls();
  }

  [[noreturn]] void fail(const char* prefix, const char* cause) {
    cause_.assign(prefix).append(cause);
    std::longjmp(resume_, 1);  // NOLINT(cert-err52-cpp)
  }

 private:
  std::jmp_buf resume_{};
  std::string cause_;
};

}  // namespace tilework::io::detail
