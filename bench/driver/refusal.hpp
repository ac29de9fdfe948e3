// The wording of what is wrong with a suite.
#pragma once

#include <string>
#include <vector>

namespace tilework::bench {

/// Throws BadInput("PLACE: CAUSE").
[[noreturn]] void refuse(const std::string& place, const std::string& cause);

/// Refuses a `name` that is not among `known`, and offers the nearest. `kind` is a noun.
void require_known(const std::string& place, const std::string& kind, const std::string& name,
                   const std::vector<std::string>& known);

/// Users' text in quotes, cut short and safe for a terminal.
std::string in_quotes(const std::string& text);

/// Without an exponent or trailing zeros where the number allows.
std::string number_text(double value);

}  // namespace tilework::bench
