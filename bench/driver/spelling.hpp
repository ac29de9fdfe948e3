// Catches misspelt names.
#pragma once

#include <string>
#include <vector>

namespace tilework::bench {

/// Refuses a `name` that is not among `known`, and offers the nearest. `kind` is a noun.
void require_known(const std::string& place, const std::string& kind, const std::string& name,
                   const std::vector<std::string>& known);

}  // namespace tilework::bench
