// Formats numbers and escapes names.
#include "model/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <span>
#include <sstream>

namespace tilework::bench {
namespace {

std::string with_unit(double value, double step, std::span<const char* const> units) {
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= step;
  return three_digits(value) + " " + units[unit];
}

}  // namespace

std::string decimals(double value, int places) {
  std::ostringstream out;
  out << std::fixed << std::setprecision(places) << value;
  return out.str();
}

std::string three_digits(double value) {
  int places = 0;
  for (double limit = 99.95; std::abs(value) < limit && places < 4; limit /= 10) ++places;
  return decimals(value, places);
}

std::string duration_text(double nanoseconds) {
  return with_unit(nanoseconds, 1000, std::array{"ns", "us", "ms", "s"});
}

std::string bytes_text(double bytes) {
  return with_unit(bytes, 1024, std::array{"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string ratio_text(double ratio) {
  return ratio < 1 ? decimals(ratio, 2) : three_digits(ratio);
}

std::string percent_text(double fraction) { return decimals(100 * fraction, 0) + "%"; }

std::string change_text(double ratio) {
  return (ratio >= 1 ? "+" : "") + decimals(100 * (ratio - 1), 1) + "%";
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const auto& part : parts) {
    if (!text.empty() && !part.empty()) text += separator;
    text += part;
  }
  return text;
}

std::string first_few(std::vector<std::string> names) {
  constexpr std::size_t few = 4;
  if (names.size() <= few + 1) return join(names, ", ");
  const auto more = names.size() - few;
  names.resize(few);
  return join(names, ", ") + " and " + std::to_string(more) + " more";
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::replace_if(
      result.begin(), result.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return result;
}

std::string in_quotes(const std::string& text) {
  constexpr std::size_t longest = 80;
  return "'" + printable(text.substr(0, longest)) + (text.size() > longest ? "...'" : "'");
}

std::string number_text(double value) {
  std::ostringstream text;
  text.precision(15);
  text << value;
  return text.str();
}

std::string markup_text(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      result += c;
    } else {
      result += "&#" + std::to_string(int{c}) + ";";
    }
  }
  return result;
}

std::string csv_text(std::string_view text) {
  const auto field = printable(text);
  const auto first = field.find_first_not_of(' ');
  const bool formula = first != std::string::npos && field.find_first_of("=+-@") == first;
  std::ostringstream out;
  out << std::quoted((formula ? "'" : "") + field, '"', '"');
  return out.str();
}

}  // namespace tilework::bench
