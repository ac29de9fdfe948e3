// The text after a step's colon, as in canny:72,256.
#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tilework::apps {

/// What --help says about a step.
struct StepInfo {
  std::string_view usage;
  std::string_view summary;

  std::string_view name() const { return usage.substr(0, usage.find_first_of(":[")); }
};

/// A step takes its arguments in order. Each call throws std::invalid_argument for a bad one.
class Arguments {
 public:
  explicit Arguments(std::optional<std::string> text) : rest_(std::move(text)) {}

  template <class T>
  T number(const std::string& name, T least, T most, std::optional<T> fallback = std::nullopt,
           char end = ',') {
    if (!rest_ && fallback) return *fallback;
    const std::string text = take(name, rest_.value_or("").find(end));
    const std::optional<T> value = parse<T>(text);
    if (value && *value >= least && *value <= most) return *value;
    throw std::invalid_argument(name + " is '" + text + "', but must be a " +
                                (std::is_integral_v<T> ? "whole " : "") + "number from " +
                                std::to_string(std::llround(least)) + " to " +
                                std::to_string(std::llround(most)));
  }

  /// The position of the argument among `words`.
  std::size_t choice(const std::string& name, const std::vector<std::string>& words,
                     std::size_t fallback) {
    if (!rest_) return fallback;
    const std::string text = take(name, rest_->find(','));
    std::string all;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words[i] == text) return i;
      all += (i == 0 ? "" : i + 1 < words.size() ? ", " : " or ") + words[i];
    }
    throw std::invalid_argument(name + " is '" + text + "', but must be " + all);
  }

  /// The side of a window. The library refuses an even one.
  int size() { return number("SIZE", 1, 65535); }

  /// A path may hold commas; only one before a final number ends it.
  std::string path(const std::string& name) {
    const std::string all = rest_.value_or("");
    const std::size_t comma = all.rfind(',');
    const bool number_follows = comma != all.npos && parse<double>(all.substr(comma + 1));
    return take(name, number_follows ? comma : all.npos);
  }

  void finish() const {
    if (rest_) throw std::invalid_argument("the argument '" + *rest_ + "' is one too many");
  }

 private:
  template <class T>
  static std::optional<T> parse(const std::string& text) {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
  }

  std::string take(const std::string& name, std::size_t length) {
    const std::string all = rest_.value_or("");
    if (all.empty() || length == 0) throw std::invalid_argument(name + " is missing");
    rest_ = length == all.npos ? std::nullopt : std::optional(all.substr(length + 1));
    return all.substr(0, length);
  }

  std::optional<std::string> rest_;
};

}  // namespace tilework::apps
