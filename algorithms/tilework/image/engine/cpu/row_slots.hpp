// The rows that a CPU thread keeps between two passes.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/image/border.hpp>

#include <algorithm>
#include <climits>
#include <memory>
#include <utility>
#include <vector>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// The memory of a ring, and which row each slot holds.
class RowSlots {
 public:
  TILEWORK_NO_INLINE RowSlots(int count, std::size_t row_bytes)
      // An odd number of cache lines, so that the rows fall into different sets.
      : pitch_(((row_bytes + cpu::line_bytes - 1) / cpu::line_bytes) | 1),
        lines_(new Line[pitch_ * count]),
        held_(count, INT_MIN) {}

  void clear() { std::fill_n(lines_.get(), pitch_ * held_.size(), Line{}); }

  void* at(int slot) { return &lines_[slot * pitch_]; }

  /// The slot of row `y`, and whether the row has yet to be made.
  std::pair<void*, bool> claim(int y) {
    const int slot = held_.size() == 1 ? 0 : wrapped(y, static_cast<int>(held_.size()));
    return {at(slot), std::exchange(held_[slot], y) != y};
  }

 private:
  struct alignas(cpu::line_bytes) Line {
    char byte[cpu::line_bytes];
  };

  std::size_t pitch_;
  std::unique_ptr<Line[]> lines_;
  std::vector<int> held_;
};

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
