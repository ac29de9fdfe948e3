// Appends runs of results to a target, past the cache if the target is too large to stay in it.
#pragma once

#include <tilework/hardware/simd.hpp>
#include <tilework/operands/nodes.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::detail {

/// Results gather in a small buffer. If they are streamed, they leave it in whole cache lines.
template <class T, class Target, std::size_t MostItems>
class CpuWriter {
  static constexpr std::size_t line = cpu::line_bytes;
  static constexpr std::size_t batch_bytes = 16 * line;

 public:
  CpuWriter(const Target& target, std::size_t position, bool streams)
      : target_(target),
        sent_(position * sizeof(T)),
        streams_(streams && packed_as<T>(target) != nullptr) {}

  CpuWriter(const CpuWriter&) = delete;

  ~CpuWriter() {
    if (filled_ != 0) send(filled_);
  }

  /// Room for `MostItems` results.
  T* space() { return reinterpret_cast<T*>(buffer_ + filled_); }

  /// Appends the first `count` results in `space()`, as far as the target reaches.
  TILEWORK_HOST_INLINE void commit(std::size_t count) {
    filled_ += count * sizeof(T);
    if (filled_ < batch_bytes) return;
    const auto end = reinterpret_cast<std::uintptr_t>(packed_as<T>(target_)) + sent_ + filled_;
    const std::size_t kept = streams_ ? end % line : 0;
    send(filled_ - kept);
    if (kept != 0) std::memcpy(buffer_, buffer_ + filled_ - kept, line);
    filled_ = kept;
  }

 private:
  TILEWORK_NO_INLINE void send(std::size_t bytes) {
    const Target target = target_;
    const std::size_t begin = std::exchange(sent_, sent_ + bytes);
    const std::size_t end = std::min(sent_, target.size * sizeof(T));
    if (begin >= end) return;
    if (char* const array = reinterpret_cast<char*>(packed_as<T>(target)); array == nullptr) {
      const T* results = reinterpret_cast<const T*>(buffer_);
      for (std::size_t i = begin / sizeof(T); i < end / sizeof(T); ++i) {
        target(i) = static_cast<element_of<Target>>(*results++);
      }
    } else if (streams_) {
      cpu::stream_bytes(array + begin, buffer_, end - begin);
    } else {
      std::memcpy(array + begin, buffer_, end - begin);
    }
  }

  alignas(line) alignas(T) char buffer_[batch_bytes + MostItems * sizeof(T) + line];
  Target target_;
  std::size_t sent_;  // In bytes from the target's start.
  std::size_t filled_ = 0;
  bool streams_;
};

/// A writer of a target's own elements, from `position` on.
template <std::size_t MostItems, class Target>
CpuWriter<element_of<Target>, Target, MostItems> element_writer(const Target& target,
                                                                std::size_t position,
                                                                bool streams) {
  return {target, position, streams};
}

}  // namespace tilework::detail
TILEWORK_END_CPU_CODE
