// Numbers and sizes as suites write them.
#include "driver/axis_value.hpp"

#include <algorithm>
#include <array>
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

/// Takes a one-letter operator and the whole number after it from the front of `text`.
double take_operand(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' ', 1), text.size()));
  return whole_number(take_number(text));
}

/// The same, where nothing may follow.
double operand(std::string_view text) {
  const double value = take_operand(text);
  return text.empty() ? value : unreadable;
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

std::string parse_size(const std::string& place, const std::string& text, Axis::Kind kind,
                       const Capacity& capacity, Case& c) {
  const int rank = kind == Axis::Kind::volume ? 3 : kind == Axis::Kind::extent ? 2 : 1;
  std::string_view unit = text;
  const double number = take_number(unit);
  const double count = element_count(number, unit, static_cast<double>(c.element_bytes), capacity);
  std::array<double, 3> extents{1, 1, 1};
  if (rank > 1 && std::isnan(count) && unit.starts_with('x')) {
    std::string_view rest = unit;
    extents[0] = whole_number(number);
    if (rank == 3) extents[1] = take_operand(rest);
    extents.at(rank - 1) = rest.starts_with('x') ? operand(rest) : unreadable;
  } else {
    std::fill_n(extents.begin(), rank, std::round(std::pow(count, 1.0 / rank)));
  }
  if (!(number > 0 && extents[0] >= 1 && extents[1] >= 1 && extents[2] >= 1)) {
    constexpr std::array examples{"", R"("1920x1080", )", R"("200x180x160", )"};
    refuse(place, in_quotes(text) + " is no size of at least one element; write it as " +
                      examples.at(rank - 1) + R"(1000003, "2^24", "64MiB", "4xLLC" or "25%")");
  }
  // Far above any machine, and far below where a workload's count of bytes would overflow.
  constexpr double most_elements = 0x1p48;
  if (extents[0] * extents[1] * extents[2] > most_elements) {
    refuse(place, in_quotes(text) + " cannot fit in memory");
  }
  c.width = static_cast<std::size_t>(extents[0]);
  c.height = static_cast<std::size_t>(extents[1]);
  c.depth = static_cast<std::size_t>(extents[2]);
  c.size = c.width * c.height * c.depth;
  if (unit == "%") return number_text(number) + "%";
  return std::to_string(c.width) + (rank > 1 ? "x" + std::to_string(c.height) : "") +
         (rank > 2 ? "x" + std::to_string(c.depth) : "");
}

}  // namespace tilework::bench
