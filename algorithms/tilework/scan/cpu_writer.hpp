// Appends runs of results to a target, past the cache if the target is too large to stay in it.
#pragma once

#include <tilework/hardware/cpu.hpp>
#include <tilework/scan/sequences.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tilework::detail::scan {

/// Results gather in a small buffer, which leaves in whole cache lines at any alignment.
template <class T, class Target, std::size_t MostItems>
class CpuWriter {
  static constexpr std::size_t line = cpu::line_bytes;

 public:
  CpuWriter(const Target& target, std::size_t position, bool streams)
      : target_(target), position_(position) {
    if (streams && array_of<T>(target) != nullptr && position < target.size) {
      const auto address = reinterpret_cast<std::uintptr_t>(&target(position));
      filled_ = skipped_ = address % line;
      line_ = reinterpret_cast<char*>(&target(position)) - skipped_;
    }
  }

  CpuWriter(const CpuWriter&) = delete;

  ~CpuWriter() {
    if (line_ != nullptr) std::memcpy(line_ + skipped_, buffer_ + skipped_, filled_ - skipped_);
  }

  /// Room for `MostItems` results, which may be the target: write only what will be committed.
  T* space() { return is_direct() ? &target_(position_) : reinterpret_cast<T*>(buffer_ + filled_); }

  /// Appends the first `count` results in `space()`, as far as the target reaches.
  void commit(std::size_t count) {
    const std::size_t room = position_ < target_.size ? target_.size - position_ : 0;
    if (count > room) count = room;
    if (line_ != nullptr) {
      stream(count * sizeof(T));
    } else if (!is_direct()) {
      const Target target = target_;
      const std::size_t position = position_;
      const T* results = space();
      for (std::size_t i = 0; i < count; ++i) target(position + i) = results[i];
    }
    position_ += count;
  }

 private:
  bool is_direct() const {
    return line_ == nullptr && array_of<T>(target_) != nullptr &&
           position_ + MostItems <= target_.size;
  }

  void stream(std::size_t bytes) {
    filled_ += bytes;
    const std::size_t whole = filled_ / line * line;
    if (whole == 0) return;
    cpu::stream_bytes(line_ + skipped_, buffer_ + skipped_, whole - skipped_);
    skipped_ = 0;
    filled_ -= whole;
    line_ += whole;
    if (filled_ != 0) std::memcpy(buffer_, buffer_ + whole, line);
  }

  alignas(line) alignas(T) char buffer_[MostItems * sizeof(T) + 2 * line];
  Target target_;
  std::size_t position_;
  char* line_ = nullptr;     // Where the buffer's first line goes, if results are streamed.
  std::size_t skipped_ = 0;  // Bytes of that line that are not ours.
  std::size_t filled_ = 0;
};

}  // namespace tilework::detail::scan
