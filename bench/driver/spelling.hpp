// Catches misspelt names.
#pragma once

#include <string>
#include <vector>

namespace tilework::bench {

/// The index of `name` in `known`, or a refusal that offers the nearest. `kind` is a noun.
std::size_t require_known(const std::string& place, const std::string& kind,
                          const std::string& name, const std::vector<std::string>& known);

}  // namespace tilework::bench
