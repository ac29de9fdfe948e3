// One page of a TIFF file: what its tags say, and its pixels.
#pragma once

#include "file.hpp"

namespace tilework::io::detail {

/// How a page stores its samples. The shape is that of the file, before a palette or a turn.
struct TiffPage : RasterShape {
  int bits = 0;
  int photometric = 0;
  bool is_planar = false;
  bool is_premultiplied = false;

  std::size_t bytes() const { return rows * columns * channels * (bits > 8 ? 2 : 1); }
};

/// Of the current directory. Throws for a page that cannot be read, without touching its pixels.
TiffPage describe_page(const TiffFile& file);

/// The samples as they are stored, interleaved, and each in 8 or 16 bits.
Raster read_samples(TiffFile& file, const TiffPage& page, const Threads& threads);

/// The current directory as grey or RGB with plain alpha, upright.
Raster read_page(TiffFile& file, const Threads& threads);

}  // namespace tilework::io::detail
