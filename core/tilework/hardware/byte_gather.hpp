// Takes the elements at the same places from many rows, by x86-64's byte shuffles.
//
// The result comes in blocks of 32 bytes. Each half of a block is put together from runs of 16
// bytes of the row, one for each layer, so near places need few layers.
#pragma once

#include <tilework/hardware/byte_rows.hpp>

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail::cpu {

/// For elements of `Bytes` bytes, each of which is widened with zeros to `SlotBytes`.
template <int Bytes, int SlotBytes = Bytes>
class ByteGather {
 public:
  static constexpr int half_bytes = 16;
  static constexpr int half_slots = half_bytes / SlotBytes;
  static constexpr int block_slots = 2 * half_slots;

  ByteGather() = default;

  /// For rows of `row_length` elements.
  TILEWORK_NO_INLINE ByteGather(const std::vector<int>& places, int row_length,
                                int most_layers = half_slots)
      : slots_(static_cast<int>(places.size())), blocks_((slots_ - 1) / block_slots + 1) {
    if (!has_byte_rows || slots_ < block_slots || row_length < run_length) return;
    for (int half = 0; half < 2 * blocks_ && layers_ <= most_layers; ++half) {
      const int first = std::min(half / 2 * block_slots, slots_ - block_slots);
      plan(half / 2, half % 2, &places[first + half % 2 * half_slots], row_length);
    }
    if (layers_ > most_layers) layers_ = 0;
  }

  /// False on other CPUs, for less than a block or a run, and beyond the most layers.
  bool is_usable() const { return layers_ != 0; }

#ifdef __x86_64__
  /// Calls `use(slot, blocks...)` with the blocks from `slot` on, one of each row. The last ones
  /// overlap those before.
  template <class Use, class... Rows>
  TILEWORK_HOST_INLINE void for_each_block(const Use& use, const Rows*... rows) const {
    if (layers_ == 1) return in_layers(1, use, reinterpret_cast<const std::uint8_t*>(rows)...);
    if (layers_ == 2) return in_layers(2, use, reinterpret_cast<const std::uint8_t*>(rows)...);
    in_layers(layers_, use, reinterpret_cast<const std::uint8_t*>(rows)...);
  }

  TILEWORK_ROW_LOOP void operator()(const void* row, void* out) const {
    auto* const to = static_cast<char*>(out);
    for_each_block([to](std::ptrdiff_t slot, Words block) { store(to + slot * SlotBytes, block); },
                   row);
  }
#else
  void operator()(const void*, void*) const {}
#endif

 private:
  static constexpr int run_length = half_bytes / Bytes;
  static constexpr int picks_zero = 0x80;

  /// What a block takes from one run for each of its halves.
  struct Piece {
    std::uint8_t index[2][half_bytes];
    std::uint32_t start[2];
  };

  /// Covers the `places` of half a block by runs, each from the lowest place that is left.
  void plan(int block, int half, const int* places, int row_length) {
    int left[half_slots];
    std::copy_n(places, half_slots, left);
    for (int layer = 0;; ++layer) {
      int start = INT_MAX;
      for (const int place : left) start = std::min(start, place);
      if (start == INT_MAX) return;
      start = std::min(start, row_length - run_length);
      if (layer == layers_) add_layer();
      Piece& piece = pieces_[layer * blocks_ + block];
      piece.start[half] = start * Bytes;
      for (int slot = 0; slot < half_slots; ++slot) {
        const int offset = left[slot] - start;
        const int first = offset < run_length ? offset * Bytes : picks_zero;
        for (int i = 0; i < Bytes; ++i) piece.index[half][slot * SlotBytes + i] = first + i;
        left[slot] = offset < run_length ? INT_MAX : left[slot];
      }
    }
  }

  void add_layer() {
    Piece zeros{};
    std::memset(zeros.index, picks_zero, sizeof(zeros.index));
    pieces_.resize(++layers_ * blocks_, zeros);
  }

#ifdef __x86_64__
  template <class Use, class... Rows>
  TILEWORK_HOST_INLINE void in_layers(int layers, const Use use, Rows... rows) const {
    const std::ptrdiff_t blocks = blocks_;
    const std::ptrdiff_t last = slots_ - block_slots;
    const Piece* piece = pieces_.data();
    const auto block_of = [&](const std::uint8_t* row) {
      Words block{};
      for (int layer = 0; layer < layers; ++layer) {
        const auto& [index, start] = piece[layer * blocks];
        block |= pick_by_index(in_halves(row + start[0], row + start[1]), load<Words>(index));
      }
      return block;
    };
    for (std::ptrdiff_t slot = 0; slot < last; slot += block_slots, ++piece) {
      use(slot, block_of(rows)...);
    }
    use(last, block_of(rows)...);
  }
#endif

  int slots_ = 0;
  int blocks_ = 0;
  int layers_ = 0;
  std::vector<Piece> pieces_;  ///< Layer by layer.
};

}  // namespace tilework::detail::cpu
TILEWORK_END_CPU_CODE
