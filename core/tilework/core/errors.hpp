// The exceptions that algorithms throw when they are misused.
#pragma once

#include <tilework/hardware/compiler.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace tilework::detail {

/// An operand's name and length, for messages.
struct Extent {
  const char* name;
  std::size_t size;
};

[[noreturn]] TILEWORK_RARELY_CALLED inline void refuse(const char* function,
                                                       const std::string& cause) {
  throw std::invalid_argument(std::string("tilework::") + function + ": " + cause);
}

[[noreturn]] TILEWORK_RARELY_CALLED inline void refuse_extents(const char* function, Extent a,
                                                               Extent b, const char* rule) {
  refuse(function, std::string(a.name) + " has extent " + std::to_string(a.size) + " and " +
                       b.name + " has extent " + std::to_string(b.size) + ", but " + rule);
}

inline void require_same_extent(const char* function, Extent a, Extent b) {
  if (a.size != b.size) refuse_extents(function, a, b, "they must be equal");
}

}  // namespace tilework::detail
