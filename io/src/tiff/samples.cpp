// Decodes the strips or tiles of a page, and puts their samples in place.
#include <algorithm>
#include <cstring>

#include "page.hpp"

namespace tilework::io::detail {
namespace {

// A strip or a tile. Those of a planar page hold one channel.
struct Piece {
  std::uint32_t index;
  std::size_t row;
  std::size_t column;
  std::size_t channel;
};

class SampleReader {
 public:
  SampleReader(TiffFile& file, const TiffPage& page)
      : file_(file),
        page_(page),
        is_tiled_(TIFFIsTiled(file.handle()) != 0),
        piece_(piece_shape()),
        row_bytes_((piece_.columns * piece_.channels * page.bits + 7) / 8) {
    require_within_limits(piece_);
  }

  Raster read() {
    for_each_piece([&](const Piece& piece) { require_present(piece); });
    Raster raster = start_raster(page_, page_.bits > 8);
    const bool is_in_order = !is_tiled_ && piece_.channels == page_.channels && page_.bits % 8 == 0;
    for_each_piece([&](const Piece& piece) {
      const std::size_t rows = std::min(piece_.rows, page_.rows - piece.row);
      if (is_in_order) {
        decode(piece, rows, [&](std::size_t count) {
          row_to_fill(raster, piece.row + count - 1);
          return row_to_fill(raster, piece.row);
        });
        return;
      }
      decode(piece, is_tiled_ ? piece_.rows : rows, [&](std::size_t count) {
        buffer_.resize(std::max(buffer_.size(), count * row_bytes_));
        return buffer_.data();
      });
      row_to_fill(raster, piece.row + rows - 1);
      std::visit([&](auto& samples) { place(piece, rows, samples.data()); }, raster.samples);
    });
    return raster;
  }

 private:
  RasterShape piece_shape() const {
    const auto extent = [&](std::uint32_t tag) -> std::size_t {
      return file_.field<std::uint32_t>(tag);
    };
    const std::size_t channels = page_.is_planar ? 1 : page_.channels;
    if (is_tiled_) return {extent(TIFFTAG_TILELENGTH), extent(TIFFTAG_TILEWIDTH), channels};
    return {std::min(extent(TIFFTAG_ROWSPERSTRIP), page_.rows), page_.columns, channels};
  }

  // In the order in which TIFF numbers them.
  template <class Visit>
  void for_each_piece(const Visit& visit) const {
    std::uint32_t index = 0;
    for (std::size_t channel = 0; channel < page_.channels; channel += piece_.channels) {
      for (std::size_t row = 0; row < page_.rows; row += piece_.rows) {
        for (std::size_t column = 0; column < page_.columns; column += piece_.columns) {
          visit(Piece{index++, row, column, channel});
        }
      }
    }
  }

  void require_present(const Piece& piece) const {
    const std::uint64_t offset = TIFFGetStrileOffset(file_.handle(), piece.index);
    if (offset >= file_.size()) throw std::runtime_error(std::string("bad TIFF: ") + cut_off);
    if (offset == 0 || TIFFGetStrileByteCount(file_.handle(), piece.index) == 0) {
      throw std::runtime_error("bad TIFF: the pixels at column " + std::to_string(piece.column) +
                               " and row " + std::to_string(piece.row) + " are missing");
    }
  }

  // Decodes the first `rows` into `memory_for(rows)`. The start of a large piece is tried first, so
  // that a short file with a boastful header costs nothing.
  template <class Memory>
  void decode(const Piece& piece, std::size_t rows, const Memory& memory_for) {
    constexpr std::size_t harmless_bytes = 64 << 20;
    constexpr std::size_t trial_share = 32;
    if (rows * row_bytes_ > harmless_bytes) {
      decode(piece, (rows + trial_share - 1) / trial_share, memory_for);
    }
    const auto bytes = static_cast<tmsize_t>(rows * row_bytes_);
    const auto read = is_tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    file_.require_whole_pixels(read(file_.handle(), piece.index, memory_for(rows), bytes) == bytes);
  }

  // Samples of other widths than 8 and 16 are packed from the highest bit down.
  template <class Sample>
  Sample sample_in(const unsigned char* row, std::size_t index) const {
    Sample sample = 0;
    if (page_.bits == 8 * sizeof(Sample)) {
      std::memcpy(&sample, row + index * sizeof(Sample), sizeof(Sample));
      return sample;
    }
    for (std::size_t bit = index * page_.bits; bit < (index + 1) * page_.bits; ++bit) {
      sample = sample * 2 + (row[bit / 8] >> (7 - bit % 8) & 1);
    }
    return sample;
  }

  template <class Sample>
  void place(const Piece& piece, std::size_t rows, Sample* samples) const {
    const std::size_t count =
        std::min(piece_.columns, page_.columns - piece.column) * piece_.channels;
    const std::size_t step = page_.channels / piece_.channels;
    for (std::size_t row = 0; row < rows; ++row) {
      const unsigned char* from = &buffer_[row * row_bytes_];
      const std::size_t first_pixel = (piece.row + row) * page_.columns + piece.column;
      Sample* to = samples + first_pixel * page_.channels + piece.channel;
      if (step == 1 && page_.bits % 8 == 0) {
        std::memcpy(to, from, count * sizeof(Sample));
      } else {
        for (std::size_t i = 0; i < count; ++i) to[i * step] = sample_in<Sample>(from, i);
      }
    }
  }

  TiffFile& file_;
  TiffPage page_;
  bool is_tiled_;
  RasterShape piece_;
  std::size_t row_bytes_;
  std::vector<unsigned char> buffer_;
};

}  // namespace

Raster read_samples(TiffFile& file, const TiffPage& page) {
  return SampleReader(file, page).read();
}

}  // namespace tilework::io::detail
