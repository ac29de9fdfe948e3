// Numbers and sizes as suites write them. Both functions throw BadInput, naming `place`.
#pragma once

#include <cstddef>
#include <string>
#include <tilework/bench/case.hpp>

namespace tilework::bench {

double parse_number(const std::string& place, const std::string& text, double least, double most,
                    bool whole);

/// What the sizes "1xLLC" and "100%" stand for on a backend.
struct Capacity {
  std::size_t llc_bytes = 0;
  std::size_t memory_bytes = 0;
};

/// Sets the size of `c`, whose `element_bytes` are known, with its width, height and depth.
/// Returns the size in its resolved form. A share stays one, so that nodes agree on the name.
std::string parse_size(const std::string& place, const std::string& text, Axis::Kind kind,
                       const Capacity& capacity, Case& c);

}  // namespace tilework::bench
