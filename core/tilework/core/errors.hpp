// The exceptions that algorithms throw when they are misused.
#pragma once

#include <tilework/hardware/compiler.hpp>

#include <cstdarg>
#include <cstddef>
#include <cstdio>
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

/// The same with a short cause in printf's form. The checks that every call has use it, since sums
/// of strings are slow to compile.
template <class Error = std::invalid_argument>
[[noreturn, gnu::format(printf, 2, 3)]] TILEWORK_RARELY_CALLED void refuse_with(
    const char* function, const char* format, ...) {
  char cause[400];
  std::va_list values;
  va_start(values, format);
  std::vsnprintf(cause, sizeof cause, format, values);
  va_end(values);
  char message[2 * sizeof cause];
  std::snprintf(message, sizeof message, "tilework::%s: %s", function, cause);
  throw Error(message);
}

[[noreturn]] inline void refuse_extents(const char* function, Extent a, Extent b,
                                        const char* rule) {
  refuse_with(function, "%s has extent %zu and %s has extent %zu, but %s", a.name, a.size, b.name,
              b.size, rule);
}

inline void require_same_extent(const char* function, Extent a, Extent b) {
  if (a.size != b.size) refuse_extents(function, a, b, "they must be equal");
}

}  // namespace tilework::detail
