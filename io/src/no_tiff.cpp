// Stands in for the folder tiff/ in a build without libtiff.
#include "codecs.hpp"

#ifndef TILEWORK_HAS_TIFF

namespace tilework::io::detail {

constexpr const char* no_tiff =
    "this build has no TIFF support; install libtiff 4.5 or later and build again";

Raster decode_tiff(std::FILE* /*file*/, const Threads& /*threads*/) {
  throw std::runtime_error(no_tiff);
}
std::vector<Raster> decode_tiff_volume(std::FILE* /*file*/, const Threads& /*threads*/) {
  throw std::runtime_error(no_tiff);
}
std::string encode_tiff(std::span<const Raster> /*pages*/, const TiffOptions& /*options*/,
                        const Threads& /*threads*/) {
  throw std::runtime_error(no_tiff);
}

}  // namespace tilework::io::detail

#endif
