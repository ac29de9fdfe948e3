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
    down_ = (page.rows + piece_.rows - 1) / piece_.rows;
    across_ = (page.columns + piece_.columns - 1) / piece_.columns;
  }

  std::size_t piece_count() const { return page_.channels / piece_.channels * down_ * across_; }

  void require_present(std::size_t index) const {
    const Piece piece = piece_at(index);
    const std::uint64_t offset = TIFFGetStrileOffset(file_.handle(), piece.index);
    if (offset >= file_.size()) throw std::runtime_error(std::string("bad TIFF: ") + cut_off);
    if (offset == 0 || TIFFGetStrileByteCount(file_.handle(), piece.index) == 0) {
      throw std::runtime_error("bad TIFF: the pixels at column " + std::to_string(piece.column) +
                               " and row " + std::to_string(piece.row) + " are missing");
    }
  }

  /// The raster grows if it lacks the piece's rows.
  void read(std::size_t index, Raster& raster) {
    const Piece piece = piece_at(index);
    const std::size_t rows = std::min(piece_.rows, page_.rows - piece.row);
    const bool is_in_order = !is_tiled_ && piece_.channels == page_.channels && page_.bits % 8 == 0;
    if (is_in_order) {
      return decode(piece, rows, [&](std::size_t count) {
        row_to_fill(raster, piece.row + count - 1);
        return row_to_fill(raster, piece.row);
      });
    }
    decode(piece, is_tiled_ ? piece_.rows : rows, [&](std::size_t count) {
      buffer_.resize(std::max(buffer_.size(), count * row_bytes_));
      return buffer_.data();
    });
    row_to_fill(raster, piece.row + rows - 1);
    std::visit([&](auto& samples) { place(piece, rows, samples.data()); }, raster.samples);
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

  Piece piece_at(std::size_t index) const {
    return {static_cast<std::uint32_t>(index), index / across_ % down_ * piece_.rows,
            index % across_ * piece_.columns, index / across_ / down_};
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
  std::size_t down_ = 0;
  std::size_t across_ = 0;
  std::vector<unsigned char> buffer_;
};

// Threads need the whole raster at once, so the file must be long enough to vouch for its size.
bool is_worth_threads(const TiffFile& file, const TiffPage& page) {
  constexpr std::size_t least_bytes = 1 << 17;
  constexpr std::size_t most_credible_compression = 256;
  return file.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE &&
         page.bytes() >= least_bytes && page.bytes() / most_credible_compression <= file.size();
}

// libtiff's decoders keep their state in the handle, so each share of the pieces opens its own.
void read_on_threads(const TiffFile& file, const Threads& threads, std::size_t pieces,
                     Raster& raster) {
  row_to_fill(raster, raster.rows - 1);
  const std::uint64_t directory = TIFFCurrentDirOffset(file.handle());
  for_each_share(threads, pieces, [&](std::size_t first, std::size_t end) {
    TiffFile own(file, directory);
    SampleReader reader(own, describe_page(own));
    for (std::size_t i = first; i < end; ++i) reader.read(i, raster);
  });
}

}  // namespace

Raster read_samples(TiffFile& file, const TiffPage& page, const Threads& threads) {
  SampleReader reader(file, page);
  const std::size_t pieces = reader.piece_count();
  for (std::size_t i = 0; i < pieces; ++i) reader.require_present(i);
  Raster raster = start_raster(page, page.bits > 8);
  if (threads.count > 1 && pieces > 1 && is_worth_threads(file, page)) {
    read_on_threads(file, threads, pieces, raster);
  } else {
    for (std::size_t i = 0; i < pieces; ++i) reader.read(i, raster);
  }
  return raster;
}

}  // namespace tilework::io::detail
