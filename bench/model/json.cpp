// JSON files from users: read within limits, with errors that name the place.
#include "model/json.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <vector>

#include "model/errors.hpp"

namespace tilework::bench {
namespace {

/// A first pass over the text, which builds nothing and refuses what the parser would let by.
class StructureCheck {
 public:
  bool null() { return value(); }
  bool boolean(bool /*value*/) { return value(); }
  bool number_integer(std::int64_t /*value*/) { return value(); }
  bool number_unsigned(std::uint64_t /*value*/) { return value(); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return value(); }
  bool string(std::string& /*value*/) { return value(); }
  bool binary(Json::binary_t& /*value*/) { return value(); }
  bool start_object(std::size_t /*size*/) { return open(); }
  bool start_array(std::size_t /*size*/) { return open(); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    auto& keys = levels_.back().keys;
    const bool repeated = std::find(keys.begin(), keys.end(), name) != keys.end();
    keys.push_back(name);
    if (repeated) refuse(place(), "repeated key");
    if (keys.size() > most_keys) {
      refuse(place(), "more than the limit of " + std::to_string(most_keys) + " keys");
    }
    return true;
  }

  static bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                          const Json::exception& error) {
    const std::string message = error.what();
    throw BadInput(message.substr(message.find("] ") + 2, 300));
  }

 private:
  struct Level {
    std::vector<std::string> keys;
    std::size_t values = 0;
  };

  bool value() {
    if (!levels_.empty()) ++levels_.back().values;
    return true;
  }

  bool open() {
    value();
    if (levels_.size() == deepest_nesting) {
      refuse(place(), "nested deeper than the limit of " + std::to_string(deepest_nesting));
    }
    levels_.emplace_back();
    return true;
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  [[nodiscard]] std::string place() const {
    std::string text;
    for (const Level& level : levels_) {
      text += level.keys.empty() ? "[" + std::to_string(level.values - 1) + "]"
                                 : (text.empty() ? "" : ".") + level.keys.back();
    }
    return text;
  }

  std::vector<Level> levels_;
};

std::string read_text(const std::string& path, std::size_t most_mebibytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 65536> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
    if (text.size() > most_mebibytes << 20U) {
      throw BadInput("larger than the limit of " + std::to_string(most_mebibytes) + " MiB");
    }
  }
  if (!file.eof()) throw BadInput("cannot read: " + std::generic_category().message(errno));
  return text;
}

}  // namespace

Json read_json(const std::string& path, std::size_t most_mebibytes) try {
  const std::string text = read_text(path, most_mebibytes);
  if (text.empty()) throw BadInput("the file is empty");
  if (text.find('\0') != std::string::npos) {
    throw BadInput("holds zero bytes, as UTF-16 and binary files do; save it as UTF-8");
  }
  StructureCheck check;
  Json::sax_parse(text, &check, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return parse_json(text);
} catch (const BadInput& error) {
  refuse(path, error.what());
}

Json parse_json(const std::string& text) {
  return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

std::string format_json(const Json& value, int indent) {
  return value.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace tilework::bench
