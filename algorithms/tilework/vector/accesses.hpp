// What one evaluation reads and writes, and whether a single pass can do that in order.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/core/views.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tilework::detail::vec {

enum class Reach {
  own_element,  ///< Element i touches only place i.
  anywhere,
  scalar  ///< Read before all elements, or written after them.
};

enum class Effect { read, write, add };

struct Access {
  Footprint elements;
  Reach reach;
  Effect effect;

  bool is_same_array(const Access& other) const {
    return elements.start == other.elements.start && elements.run == other.elements.run &&
           (elements.period == other.elements.period || elements.count == 1);
  }
};

/// The accesses of one evaluation, in the order of its statements, reads before writes.
class Accesses {
 public:
  explicit Accesses(const char* function) : function_(function) { list_.reserve(16); }

  const char* function() const { return function_; }
  std::size_t length() const { return length_.value_or(0); }

  void require_length(std::size_t length) {
    if (!length_) length_ = length;
    require_same_extent(function_, {"one operand", *length_}, {"another", length});
  }

  /// Throws if this access could see, or spoil, an earlier one half done.
  template <class T>
  void add(const T* data, std::size_t count, std::size_t stride, Reach reach, Effect effect) {
    const auto start = reinterpret_cast<std::uintptr_t>(data);
    const Access access{{start, count, stride * sizeof(T), sizeof(T)}, reach, effect};
    for (const Access& earlier : list_) {
      if (const char* cause = conflict(earlier, access)) refuse(function_, cause);
    }
    list_.push_back(access);
  }

  /// The bytes of all distinct operands.
  std::size_t footprint() const {
    std::size_t bytes = 0;
    for (const Access& access : list_) {
      if (is_first_use(access)) bytes += access.elements.count * access.elements.period;
    }
    return bytes;
  }

  /// The first access to each contiguous array that is walked in order.
  std::vector<Access> contiguous_arrays() const {
    std::vector<Access> arrays;
    for (const Access& access : list_) {
      const bool is_contiguous = access.elements.period == access.elements.run;
      if (access.reach == Reach::own_element && is_contiguous && is_first_use(access)) {
        arrays.push_back(access);
      }
    }
    return arrays;
  }

 private:
  static const char* conflict(const Access& earlier, const Access& later) {
    if (earlier.effect == later.effect && later.effect != Effect::write) return nullptr;
    if (later.reach == Reach::scalar && later.effect == Effect::write) return nullptr;
    if (!earlier.elements.meets(later.elements)) return nullptr;
    if (earlier.reach == Reach::scalar && earlier.effect == Effect::write) {
      return "a scalar is used after a statement that assigns it, but it is ready only when the "
             "kernel ends; use it in a second call";
    }
    if (earlier.reach != Reach::own_element || later.reach != Reach::own_element) {
      return "an operand that is indexed or a scalar overlaps another, and one of them is written; "
             "give the output memory of its own";
    }
    if (earlier.is_same_array(later)) return nullptr;
    return "an output overlaps another operand in part; they must be the same or separate";
  }

  bool is_first_use(const Access& access) const {
    return std::none_of(list_.data(), &access,
                        [&](const Access& earlier) { return earlier.is_same_array(access); });
  }

  const char* function_;
  std::optional<std::size_t> length_;
  std::vector<Access> list_;
};

}  // namespace tilework::detail::vec
