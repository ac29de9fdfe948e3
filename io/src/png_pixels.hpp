// Filters and compresses the pixels of a PNG, in bands of rows that threads can share.
#pragma once

#include <algorithm>
#include <bit>
#include <tilework/io/image_file.hpp>
#include <utility>

#include "deflate.hpp"

namespace tilework::io::detail {

/// Appends a row with the filter "Up": its big-endian bytes less those above them.
template <class Sample>
void append_png_row(std::string& to, const Sample* row, const Sample* above, std::size_t count) {
  constexpr char filter_up = 2;
  constexpr std::size_t last = sizeof(Sample) - 1;
  constexpr bool is_reversed = std::endian::native == std::endian::little;
  to += filter_up;
  to.resize(to.size() + count * sizeof(Sample));
  char* const out = &to[to.size() - count * sizeof(Sample)];
  const auto* const own = reinterpret_cast<const unsigned char*>(row);
  const auto* const upper = reinterpret_cast<const unsigned char*>(above);
  for (std::size_t i = 0; i < count * sizeof(Sample); i += sizeof(Sample)) {
    for (std::size_t byte = 0; byte <= last; ++byte) {
      out[i + (is_reversed ? last - byte : byte)] = char(own[i + byte] - upper[i + byte]);
    }
  }
}

/// The parts of one zlib stream. Looking for runs alone is faster than any other search, and after
/// this filter the file is mostly smaller too.
template <class Sample>
std::vector<std::string> png_pixels(const RasterShape& shape, const std::vector<Sample>& samples,
                                    const Threads& threads) {
  constexpr std::size_t band_bytes = 1 << 17;
  const std::size_t length = shape.columns * shape.channels;
  const std::size_t band_rows = std::max<std::size_t>(band_bytes / sizeof(Sample) / length, 1);
  const std::size_t bands = (shape.rows + band_rows - 1) / band_rows;
  const std::vector<Sample> zeros(length);
  std::vector<std::string> parts(bands);
  std::vector<std::pair<uLong, z_off_t>> checksums_and_sizes(bands);
  for_each_share(threads, bands, [&](std::size_t first, std::size_t end) {
    std::string rows;
    for (std::size_t band = first; band < end; ++band) {
      rows.clear();
      for (auto y = band * band_rows; y < std::min((band + 1) * band_rows, shape.rows); ++y) {
        const Sample* const row = &samples[y * length];
        append_png_row(rows, row, y == 0 ? zeros.data() : row - length, length);
      }
      parts[band] = deflated(rows, -MAX_WBITS, Z_RLE, band + 1 == bands ? Z_FINISH : Z_SYNC_FLUSH);
      checksums_and_sizes[band] = {
          adler32_z(1, reinterpret_cast<const Bytef*>(rows.data()), rows.size()), rows.size()};
    }
  });
  parts.front().insert(0, "\x78\x01");  // Deflate with the largest window.
  uLong checksum = 1;
  for (const auto& [own, size] : checksums_and_sizes)
    checksum = adler32_combine(checksum, own, size);
  for (int shift = 24; shift >= 0; shift -= 8) parts.back() += char(checksum >> shift);
  return parts;
}

}  // namespace tilework::io::detail
