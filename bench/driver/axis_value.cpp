// Numbers and sizes as suites write them.
#include "driver/axis_value.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <map>
#include <string_view>

#include "model/errors.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

/// Stands for text that is no number, and fails every comparison.
constexpr double unreadable = std::numeric_limits<double>::quiet_NaN();

/// Takes a number and the blanks after it from the front of `text`.
double take_number(std::string_view& text) {
  double value = unreadable;
  text.remove_prefix(std::from_chars(text.begin(), text.end(), value).ptr - text.begin());
  while (text.starts_with(' ')) text.remove_prefix(1);
  return value;
}

double whole_number(double value) { return value == std::floor(value) ? value : unreadable; }

/// The whole number that follows the one-letter operator at the front of `text`.
double operand(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' ', 1), text.size()));
  const double value = take_number(text);
  return text.empty() ? whole_number(value) : unreadable;
}

double element_count(double number, std::string_view unit, double element_bytes,
                     const Capacity& capacity) {
  if (unit.empty()) return whole_number(number);
  if (unit.starts_with('^')) return whole_number(std::pow(number, operand(unit)));
  const std::map<std::string_view, double> unit_bytes = {
      {"B", 1},
      {"kB", 1e3},
      {"KB", 1e3},
      {"MB", 1e6},
      {"GB", 1e9},
      {"TB", 1e12},
      {"KiB", 0x1p10},
      {"MiB", 0x1p20},
      {"GiB", 0x1p30},
      {"TiB", 0x1p40},
      {"xLLC", static_cast<double>(capacity.llc_bytes)},
      {"%", static_cast<double>(capacity.memory_bytes) / 100}};
  const auto found = unit_bytes.find(unit);
  return found == unit_bytes.end() ? unreadable
                                   : std::floor(number * found->second / element_bytes);
}

}  // namespace

double parse_number(const std::string& place, const std::string& text, double least, double most,
                    bool whole) {
  std::string_view rest = text;
  const double value = whole ? whole_number(take_number(rest)) : take_number(rest);
  if (rest.empty() && value >= least && value <= most) return value;
  refuse(place, std::string("expected a ") + (whole ? "whole " : "") + "number from " +
                    number_text(least) + " to " + number_text(most) + ", not " + in_quotes(text));
}

std::string parse_size(const std::string& place, const std::string& text, bool is_extent,
                       const Capacity& capacity, Case& c) {
  std::string_view unit = text;
  const double number = take_number(unit);
  double width = element_count(number, unit, static_cast<double>(c.element_bytes), capacity);
  double height = 1;
  if (is_extent && std::isnan(width) && unit.starts_with('x')) {
    width = whole_number(number);
    height = operand(unit);
  } else if (is_extent) {
    width = height = std::round(std::sqrt(width));
  }
  if (!(number > 0 && width >= 1 && height >= 1)) {
    refuse(place, in_quotes(text) + " is no size of at least one element; write it as " +
                      (is_extent ? R"("1920x1080", )" : "") +
                      R"(1000003, "2^24", "64MiB", "4xLLC" or "25%")");
  }
  // Far above any machine, and far below where a workload's count of bytes would overflow.
  constexpr double most_elements = 0x1p48;
  if (width * height > most_elements) refuse(place, in_quotes(text) + " cannot fit in memory");
  c.width = static_cast<std::size_t>(width);
  c.height = static_cast<std::size_t>(height);
  c.size = c.width * c.height;
  if (unit == "%") return number_text(number) + "%";
  return std::to_string(c.width) + (is_extent ? "x" + std::to_string(c.height) : "");
}

}  // namespace tilework::bench
