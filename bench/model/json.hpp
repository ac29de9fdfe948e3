// JSON files from users: read within limits, with errors that name the place.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>

namespace tilework::bench {

using Json = nlohmann::ordered_json;

constexpr std::size_t deepest_nesting = 16;
constexpr std::size_t most_keys = 256;

/// Takes comments and a byte-order mark. Throws BadInput for a syntax error, a repeated key, or
/// input past a limit.
Json read_json(const std::string& path, std::size_t most_mebibytes);

/// For text that this program wrote.
Json parse_json(const std::string& text);

/// One line unless indented. Bytes that are no UTF-8 are replaced.
std::string format_json(const Json& value, int indent = -1);

}  // namespace tilework::bench
