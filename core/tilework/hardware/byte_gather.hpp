// Takes the elements at the same places from many rows, by a CPU's byte shuffles where it has them.
#pragma once

#include <tilework/hardware/byte_rows.hpp>

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::cpu {

/// `out[i] = row[places[i]]`, for elements of `Bytes` bytes. It is fastest where neighbours in
/// `places` are close: each 16 bytes of the result take one shuffle for each 16 that they come
/// from.
template <int Bytes>
class ByteGather {
 public:
  ByteGather() = default;

  /// For rows of `row_length` elements.
  TILEWORK_NO_INLINE ByteGather(std::vector<int> places, int row_length)
      : places_(std::move(places)), bytes_(static_cast<int>(places_.size()) * Bytes) {
    if (!has_byte_rows || bytes_ < block_bytes || row_length < each_half) return;
    blocks_ = (bytes_ + block_bytes - 1) / block_bytes;
    for (int block = 0; block < blocks_; ++block) {
      for (int half = 0; half < 2; ++half) plan(block, half, row_length);
    }
  }

  TILEWORK_NO_INLINE void operator()(const void* row, void* out) const {
    const auto* from = static_cast<const std::uint8_t*>(row);
    auto* to = static_cast<std::uint8_t*>(out);
#ifdef __x86_64__
    if (layers_ == 1) return shuffle(from, to, 1);
    if (layers_ == 2) return shuffle(from, to, 2);
    if (layers_ > 2) return shuffle(from, to, layers_);
#endif
    for (const std::size_t place : places_) {
      std::memcpy(to, from + place * Bytes, Bytes);
      to += Bytes;
    }
  }

 private:
  static constexpr int half_bytes = 16;
  static constexpr int block_bytes = 2 * half_bytes;
  static constexpr int each_half = half_bytes / Bytes;

  /// What a block takes from two runs of 16 bytes, one for each of its halves.
  struct Piece {
    std::uint8_t index[block_bytes];
    std::uint32_t start[2];
  };

  /// The last block overlaps the one before.
  int start_of(int block) const { return std::min(block * block_bytes, bytes_ - block_bytes); }

  /// Covers the places of half a block by runs, each from the lowest place that is left.
  void plan(int block, int half, int row_length) {
    int left[each_half];
    std::copy_n(&places_[start_of(block) / Bytes + half * each_half], each_half, left);
    for (int layer = 0;; ++layer) {
      int start = INT_MAX;
      for (const int place : left) start = std::min(start, place);
      if (start == INT_MAX) return;
      start = std::min(start, row_length - each_half);
      if (layer == layers_) add_layer();
      Piece& piece = pieces_[layer * blocks_ + block];
      piece.start[half] = start * Bytes;
      std::uint8_t* index = piece.index + half * half_bytes;
      for (int i = 0; i < each_half; ++i) {
        const int offset = left[i] - start;
        const int first = offset < each_half ? offset * Bytes : picks_nothing;
        for (int byte = 0; byte < Bytes; ++byte) index[i * Bytes + byte] = first + byte;
        left[i] = offset < each_half ? INT_MAX : left[i];
      }
    }
  }

  void add_layer() {
    Piece empty{};
    std::fill_n(empty.index, block_bytes, picks_nothing);
    pieces_.resize(++layers_ * blocks_, empty);
  }

#ifdef __x86_64__
  TILEWORK_HOST_INLINE void shuffle(const std::uint8_t* from, std::uint8_t* to, int layers) const {
    const Piece* const pieces = pieces_.data();
    const std::ptrdiff_t blocks = blocks_;
    const auto gathered = [&](std::ptrdiff_t block, std::uint8_t* place) {
      Words result{};
      for (int layer = 0; layer < layers; ++layer) {
        const Piece& piece = pieces[layer * blocks + block];
        result |= pick_by_index(in_halves(from + piece.start[0], from + piece.start[1]),
                                load<Words>(piece.index));
      }
      store(place, result);
    };
    for (std::ptrdiff_t block = 0; block + 1 < blocks; ++block) {
      gathered(block, to + block * block_bytes);
    }
    gathered(blocks - 1, to + bytes_ - block_bytes);
  }
#endif

  static constexpr int picks_nothing = 0x80;

  std::vector<int> places_;
  int bytes_ = 0;
  int blocks_ = 0;
  int layers_ = 0;
  std::vector<Piece> pieces_;  ///< Layer by layer.
};

}  // namespace tilework::detail::cpu
TILEWORK_END_CPU_CODE
