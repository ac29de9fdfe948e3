// What one call reads and writes, and whether a single pass can do that in order.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/core/views.hpp>
#include <tilework/hardware/compiler.hpp>

#include <algorithm>
#include <cstddef>

namespace tilework::detail {

enum class Reach {
  own_element,  ///< Element i touches only place i.
  anywhere,
  scalar  ///< Read before all elements, or written after them.
};

enum class Effect { read, write, add };

/// What a call does with an operand, and its name in messages.
struct Role {
  const char* name;
  Reach reach;
  Effect effect;
};

constexpr Role reading(const char* name, Reach reach = Reach::own_element) {
  return {name, reach, Effect::read};
}

constexpr Role writing(const char* name, Reach reach = Reach::own_element) {
  return {name, reach, Effect::write};
}

struct Claim : Role {
  Footprint elements;

  bool is_same_array(const Claim& other) const {
    return elements.start == other.elements.start &&
           (elements.period == other.elements.period || elements.count == 1);
  }
};

/// The claims of one call, in the order of its statements, reads before writes.
class Claims {
 public:
  /// They lie on the stack, since the heap would take longer than a short call.
  static constexpr std::size_t most = 256;

  Claims() {}  // NOLINT(modernize-use-equals-default): that could zero them all.

  /// Throws if `claim` could see, or spoil, an earlier one half done.
  void add(const char* function, const Claim& claim) {
    if (count_ == most) refuse_with(function, "one call can name an array at most %zu times", most);
    for (std::size_t i = 0; i < count_; ++i) {
      if (conflict(claims_[i], claim)) refuse_overlap(function, claims_[i], claim);
    }
    claims_[count_++] = claim;
  }

  /// Calls `visit` with the first claim on each array.
  template <class Visit>
  void for_each_array(const Visit& visit) const {
    for (const Claim* claim = claims_; claim != claims_ + count_; ++claim) {
      const auto is_same = [&](const Claim& earlier) { return earlier.is_same_array(*claim); };
      if (claim->reach != Reach::scalar && std::none_of(claims_, claim, is_same)) visit(*claim);
    }
  }

  /// How much memory the arrays span.
  std::size_t bytes() const {
    std::size_t sum = 0;
    for_each_array(
        [&](const Claim& array) { sum += array.elements.count * array.elements.period; });
    return sum;
  }

 private:
  static bool go_in_step(const Claim& a, const Claim& b) {
    return a.reach == Reach::own_element && b.reach == Reach::own_element;
  }

  static bool conflict(const Claim& earlier, const Claim& later) {
    if (earlier.effect == later.effect && later.effect != Effect::write) return false;
    if (later.reach == Reach::scalar && later.effect == Effect::write) return false;
    return !(go_in_step(earlier, later) && earlier.is_same_array(later)) &&
           earlier.elements.meets(later.elements);
  }

  [[noreturn]] TILEWORK_RARELY_CALLED static void refuse_overlap(const char* function,
                                                                 const Claim& earlier,
                                                                 const Claim& later) {
    if (earlier.reach == Reach::scalar && earlier.effect == Effect::write) {
      refuse_with(
          function,
          "a scalar is used after a statement that assigns it, but it is ready only when the "
          "kernel ends; use it in a second call");
    }
    refuse_with(function, "%s and %s %s", earlier.name, later.name,
                go_in_step(earlier, later)
                    ? "overlap in part; they must be the same elements or separate"
                    : "share memory, which they must not; give the output memory of its own");
  }

  std::size_t count_ = 0;
  Claim claims_[most];
};

}  // namespace tilework::detail
