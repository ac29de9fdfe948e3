// Hands out the words and numbers of a Matrix Market file line by line.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "line_blocks.hpp"
#include "numbers.hpp"

namespace tilework::io::detail {

inline std::string in_quotes(std::string_view word) {
  constexpr std::size_t most = 80;
  std::string shown(word.substr(0, most));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return std::isprint(c) == 0; }, '?');
  return "'" + shown + (word.size() > most ? "...'" : "'");
}

/// Names the line and the cause, but not the file.
struct BadText : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class WordReader {
 public:
  static constexpr std::size_t longest_line = 1 << 20;

  /// The blocks must have room for more than the longest line.
  explicit WordReader(LineBlocks& file) : file_(&file), unread_(file.next()) {
    if (unread_.starts_with("\xEF\xBB\xBF")) unread_.remove_prefix(3);
  }

  /// For a part of another reader's `lines_ahead`.
  explicit WordReader(std::string_view lines) : unread_(lines) {}

  bool next_line() {
    if (unread().empty()) return false;
    ++line_number_;
    rest_ = unread_.substr(0, unread_.find('\n'));
    if (rest_.size() > longest_line) {
      fail("the line is longer than 1 MiB; this is not a Matrix Market file");
    }
    is_unended_ = rest_.size() == unread_.size();
    unread_.remove_prefix(rest_.size() + (is_unended_ ? 0 : 1));
    return true;
  }

  std::int64_t line_number() const { return line_number_; }

  /// The next lines, as far as they are in memory and have their newline.
  std::string_view lines_ahead() {
    const std::string_view text = unread();
    return text.substr(0, text.rfind('\n') + 1);
  }

  /// Passes over the `lines_ahead`, which others have read and counted.
  void skip_lines_ahead(std::int64_t count) {
    unread_.remove_prefix(lines_ahead().size());
    line_number_ += count;
  }

  bool next_data_line() {
    while (next_line()) {
      if (at_line_end()) continue;
      if (is_unended_) unended_line_ = rest_.substr(0, rest_.find_last_not_of(" \t\r") + 1);
      return true;
    }
    return false;
  }

  /// The data line in which the file ended, or nothing if each had its newline.
  const std::string& unended_line() const { return unended_line_; }

  std::string_view word() {
    skip_blanks();
    const std::string_view found(rest_.begin(), std::ranges::find_if(rest_, is_blank));
    rest_.remove_prefix(found.size());
    return found;
  }

  std::string lower_case_word() {
    std::string found(word());
    for (char& c : found) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return found;
  }

  std::int64_t integer(const char* what, std::int64_t least, std::int64_t most) {
    const auto value = number<std::int64_t>(what, "a whole number");
    if (value < least || value > most) {
      fail(std::string("the ") + what + " " + std::to_string(value) + " is outside " +
           std::to_string(least) + " to " + std::to_string(most));
    }
    return value;
  }

  double real() { return number<double>("value", "a finite number such as -1.5e3"); }

  /// A lone CR would hide the lines after it in a comment.
  void require_newlines() {
    if (rest_.find_first_not_of(" \t\r", rest_.find('\r')) == std::string_view::npos) return;
    fail("the lines end in CR alone; save the file with LF or CRLF");
  }

  void end_line() {
    if (!at_line_end()) fail("unexpected " + in_quotes(word()) + " at the end of the line");
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw BadText(line_number_ == 0 ? cause
                                    : "line " + std::to_string(line_number_) + ": " + cause);
  }

 private:
  std::string_view unread() {
    if (unread_.empty() && file_ != nullptr) unread_ = file_->next();
    return unread_;
  }

  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

  void skip_blanks() { rest_ = {std::ranges::find_if_not(rest_, is_blank), rest_.end()}; }

  bool at_line_end() {
    skip_blanks();
    return rest_.empty() || rest_.front() == '%';
  }

  /// Nearly all numbers are plain, and are found and converted in one pass.
  template <class T>
  T number(const char* what, const char* kind) {
    skip_blanks();
    T value{};
    const char* const line_end = rest_.data() + rest_.size();
    const auto [end, error] = std::from_chars(rest_.data(), line_end, value);
    if (error != std::errc{} || (end != line_end && !is_blank(*end)) || !std::isfinite(value)) {
      return unusual_number<T>(what, kind);
    }
    rest_ = {end, line_end};
    return value;
  }

  template <class T>
  T unusual_number(const char* what, const char* kind) {
    const std::string_view text = word();
    if (text.empty()) {
      fail(std::string(is_unended_ ? "the file is cut off: the " : "the ") + what + " is missing");
    }
    T value{};
    const std::errc error = parse_number(text, value);
    if (error == std::errc::result_out_of_range) {
      fail(std::string("the ") + what + " " + in_quotes(text) + " is out of range");
    }
    if (error != std::errc{}) {
      fail(std::string("the ") + what + " " + in_quotes(text) + " is not " + kind);
    }
    return value;
  }

  LineBlocks* file_ = nullptr;
  std::string_view unread_;
  std::string_view rest_;  // Of the line.
  bool is_unended_ = false;
  std::int64_t line_number_ = 0;
  std::string unended_line_;
};

}  // namespace tilework::io::detail
