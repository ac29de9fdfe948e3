// Turns numbers and users' names into text that is safe in a terminal, a page or a spreadsheet.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tilework::bench {

std::string decimals(double value, int places);

/// Three significant digits, without an exponent: 0.0123, 1.23, 2989.
std::string three_digits(double value);

std::string duration_text(double nanoseconds);
std::string bytes_text(double bytes);

/// A speed ratio in about four characters: 0.97, 12.5.
std::string ratio_text(double ratio);

/// 0.84 as "84%".
std::string percent_text(double fraction);

/// The ratio 1.2 as "+20.0%".
std::string change_text(double ratio);

/// "1 node", "2 nodes".
std::string counted(std::size_t count, std::string_view noun);

bool contains(const std::vector<std::string>& names, const std::string& name);

/// The parts that are not empty, with the separator between them.
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The first few names, and how many more there are.
std::string first_few(std::vector<std::string> names);

/// The text with a space for each control character, which a terminal would obey.
std::string printable(std::string_view text);

/// Users' text in quotes, cut short and safe for a terminal.
std::string in_quotes(const std::string& text);

/// Without an exponent or trailing zeros where the number allows.
std::string number_text(double value);

/// Text for an element or a quoted attribute of HTML, SVG or XML.
std::string markup_text(std::string_view text);

/// A quoted CSV field that no spreadsheet takes for a formula.
std::string csv_text(std::string_view text);

}  // namespace tilework::bench
