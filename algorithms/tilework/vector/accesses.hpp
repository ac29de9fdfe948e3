// What one evaluation reads and writes, and whether a single pass can do that in order.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/core/views.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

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
  /// The caller gives `room` for all of them, since the heap would take longer than a short call.
  Accesses(const char* function, Access* room) : function_(function), begin_(room), end_(room) {}

  const char* function() const { return function_; }
  std::size_t length() const { return length_.value_or(0); }

  void require_length(std::size_t length) {
    if (!length_) length_ = length;
    require_same_extent(function_, {"one operand", *length_}, {"another", length});
  }

  /// Throws if `access` could see, or spoil, an earlier one half done.
  void add(const Access& access) {
    for (const Access* earlier = begin_; earlier != end_; ++earlier) {
      if (const char* cause = conflict(*earlier, access)) refuse(function_, cause);
    }
    *end_++ = access;
  }

  /// Calls `visit` with the first access to each array.
  template <class Visit>
  void for_each_array(const Visit& visit) const {
    for (const Access* access = begin_; access != end_; ++access) {
      const auto is_same = [&](const Access& earlier) { return earlier.is_same_array(*access); };
      if (access->reach != Reach::scalar && std::none_of<const Access*>(begin_, access, is_same))
        visit(*access);
    }
  }

  /// How much memory the arrays span.
  std::size_t bytes() const {
    std::size_t sum = 0;
    for_each_array(
        [&](const Access& array) { sum += array.elements.count * array.elements.period; });
    return sum;
  }

  /// How many elements the first contiguous output has before an address that `alignment` divides.
  std::size_t elements_before_aligned(std::size_t alignment) const {
    for (const Access* access = begin_; access != end_; ++access) {
      const Footprint& array = access->elements;
      if (access->effect == Effect::write && array.period == array.run) {
        return std::min((0 - array.start) % alignment / array.run, length());
      }
    }
    return 0;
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

  const char* function_;
  std::optional<std::size_t> length_;
  Access* begin_;
  Access* end_;
};

}  // namespace tilework::detail::vec
