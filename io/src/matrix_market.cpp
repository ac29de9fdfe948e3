// Parses and prints the Matrix Market format. The readers in Debian 12 do not serve: Eigen's
// ignores symmetry and accepts a cut-off file, and CHOLMOD's invents values for a symmetric pattern
// and takes an index of 0 to mean that all count from 0.
#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <limits>
#include <system_error>
#include <tilework/io/matrix_market.hpp>

namespace tilework::io {
namespace {

constexpr std::size_t longest_line = 1 << 20;

std::string in_quotes(std::string_view word) {
  constexpr std::size_t most = 40;
  std::string shown(word.substr(0, most));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return std::isprint(c) == 0; }, '?');
  return "'" + shown + (word.size() > most ? "...'" : "'");
}

// Hands out the words of a text file line by line.
class WordReader {
 public:
  explicit WordReader(const std::filesystem::path& path)
      : path_(path), file_(path, std::ios::binary), buffer_(longest_line) {
    if (!file_) fail_to_read();
  }

  bool next_line() {
    file_.getline(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
    if (file_.bad()) fail_to_read();
    if (file_.gcount() == 0) return false;
    ++line_number_;
    if (file_.fail()) fail("the line is longer than 1 MiB; this is not a Matrix Market file");
    rest_ = {buffer_.data(), static_cast<std::size_t>(file_.gcount()) - (file_.eof() ? 0 : 1)};
    if (line_number_ == 1 && rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    return true;
  }

  bool next_data_line() {
    while (next_line()) {
      if (!at_line_end()) return true;
    }
    return false;
  }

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
    const std::string_view text = word();
    const auto value = number<std::int64_t>(text, what, "a whole number");
    if (value <= most / 10) require_more_after(text);  // Otherwise no further digit would fit.
    if (value < least || value > most) {
      fail(std::string("the ") + what + " " + std::to_string(value) + " is outside " +
           std::to_string(least) + " to " + std::to_string(most));
    }
    return value;
  }

  double real() {
    const std::string_view text = word();
    // A value that is exactly as wide as the widest before it is taken to be whole.
    const std::size_t width = text.size() - (text.starts_with('-') ? 1 : 0);
    if (width != widest_value_ && !text.empty()) require_more_after(text);
    widest_value_ = std::max(widest_value_, width);
    return number<double>(text, "value", "a finite number such as -1.5e3");
  }

  /// A lone CR would hide the lines after it in a comment.
  void require_newlines() const {
    if (rest_.find_first_not_of(" \t\r", rest_.find('\r')) == std::string_view::npos) return;
    fail("the lines end in CR alone; save the file with LF or CRLF");
  }

  void end_line() {
    if (!at_line_end()) fail("unexpected " + in_quotes(word()) + " at the end of the line");
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw FileError(
        path_, line_number_ == 0 ? cause : "line " + std::to_string(line_number_) + ": " + cause);
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

  void skip_blanks() { rest_ = {std::ranges::find_if_not(rest_, is_blank), rest_.end()}; }

  bool at_line_end() {
    skip_blanks();
    return rest_.empty() || rest_.front() == '%';
  }

  /// What is left of a number that lost its last digits is still a number.
  void require_more_after(std::string_view text) const {
    if (!rest_.empty() || !file_.eof()) return;
    fail("the file ends after " + in_quotes(text) +
         " without a newline, so that number may be cut off; if it is whole, add the newline");
  }

  template <class T>
  T number(std::string_view text, const char* what, const char* kind) const {
    if (text.empty()) {
      fail(std::string(file_.eof() ? "the file is cut off: the " : "the ") + what + " is missing");
    }
    const char* first = text.data() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
    T value{};
    const auto [end, error] = std::from_chars(first, text.data() + text.size(), value);
    if (error == std::errc::result_out_of_range) {
      fail(std::string("the ") + what + " " + in_quotes(text) + " is out of range");
    }
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) {
      fail(std::string("the ") + what + " " + in_quotes(text) + " is not " + kind);
    }
    return value;
  }

  [[noreturn]] void fail_to_read() const {
    throw FileError(path_, "cannot read: " + std::generic_category().message(errno));
  }

  std::filesystem::path path_;
  std::ifstream file_;
  std::vector<char> buffer_;
  std::string_view rest_;
  std::int64_t line_number_ = 0;
  std::size_t widest_value_ = 0;
};

enum class Symmetry { general, symmetric, skew };

struct Banner {
  bool dense;
  bool pattern;
  Symmetry symmetry;
};

// The position of the next word among `choices`.
std::size_t choose(WordReader& reader, std::initializer_list<std::string_view> choices) {
  const std::string word = reader.lower_case_word();
  const auto* found = std::ranges::find(choices, word);
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  std::string expected;
  for (const auto choice : choices)
    expected += (expected.empty() ? "" : " or ") + in_quotes(choice);
  reader.fail("expected " + expected + ", but found " + in_quotes(word));
}

Banner read_banner(WordReader& reader) {
  std::string first;
  while (first.empty() && reader.next_line()) first = reader.lower_case_word();
  if (first.empty()) reader.fail("the file is empty");
  if (first != "%%matrixmarket" && first != "%matrixmarket") {
    reader.fail("expected '%%MatrixMarket', but found " + in_quotes(first) +
                "; unpack the file if it is compressed, and save it as UTF-8 if it is UTF-16");
  }
  reader.require_newlines();
  choose(reader, {"matrix"});
  const bool dense = choose(reader, {"array", "coordinate"}) == 0;
  const bool pattern = choose(reader, {"pattern", "real", "double", "integer"}) == 0;
  const auto symmetry = Symmetry(choose(reader, {"general", "symmetric", "skew-symmetric"}));
  if (dense && pattern) reader.fail("a pattern cannot be in array form");
  reader.end_line();
  return {dense, pattern, symmetry};
}

void add_entry(Triplets& matrix, Symmetry symmetry, int row, int column, double value) {
  matrix.rows.push_back(row);
  matrix.columns.push_back(column);
  matrix.values.push_back(value);
  if (symmetry == Symmetry::general || row == column) return;
  matrix.rows.push_back(column);
  matrix.columns.push_back(row);
  matrix.values.push_back(symmetry == Symmetry::skew ? -value : value);
}

void read_array(WordReader& reader, Symmetry symmetry, Triplets& matrix) {
  reader.end_line();
  for (int column = 0; column < matrix.column_count && matrix.row_count > 0; ++column) {
    int row = symmetry == Symmetry::general ? 0 : column + (symmetry == Symmetry::skew ? 1 : 0);
    for (; row < matrix.row_count; ++row) {
      if (!reader.next_data_line()) {
        reader.fail("the file is cut off before row " + std::to_string(row + 1) + " of column " +
                    std::to_string(column + 1));
      }
      add_entry(matrix, symmetry, row, column, reader.real());
      reader.end_line();
    }
  }
}

void read_coordinates(WordReader& reader, const Banner& banner, Triplets& matrix) {
  const auto count = reader.integer("entry count", 0, std::numeric_limits<std::int64_t>::max());
  reader.end_line();
  bool has_lower = false;
  bool has_upper = false;
  for (std::int64_t entry = 0; entry < count; ++entry) {
    if (!reader.next_data_line()) {
      reader.fail("the file is cut off after " + std::to_string(entry) + " of its " +
                  std::to_string(count) + " entries");
    }
    const auto row = static_cast<int>(reader.integer("row", 1, matrix.row_count) - 1);
    const auto column = static_cast<int>(reader.integer("column", 1, matrix.column_count) - 1);
    add_entry(matrix, banner.symmetry, row, column, banner.pattern ? 1.0 : reader.real());
    reader.end_line();
    has_lower |= row > column;
    has_upper |= row < column;
    // Mirroring a file that holds both halves would double its entries.
    if (banner.symmetry != Symmetry::general && has_lower && has_upper) {
      reader.fail(
          "a symmetric file holds one triangle, but this one has entries on both sides of the "
          "diagonal; if it holds the whole matrix, write 'general' in the first line");
    }
  }
}

std::string shape(const Triplets& matrix) {
  return std::to_string(matrix.row_count) + " x " + std::to_string(matrix.column_count);
}

}  // namespace

Triplets read_matrix_market(const std::filesystem::path& path) {
  WordReader reader(path);
  const Banner banner = read_banner(reader);
  if (!reader.next_data_line()) reader.fail("the file is cut off before the matrix's size");
  constexpr int most = std::numeric_limits<int>::max();
  Triplets matrix;
  matrix.row_count = static_cast<int>(reader.integer("row count", 0, most));
  matrix.column_count = static_cast<int>(reader.integer("column count", 0, most));
  if (banner.symmetry != Symmetry::general && matrix.row_count != matrix.column_count) {
    reader.fail("a symmetric matrix must be square, but this one is " + shape(matrix));
  }
  if (banner.dense) {
    read_array(reader, banner.symmetry, matrix);
  } else {
    read_coordinates(reader, banner, matrix);
  }
  if (reader.next_data_line()) reader.fail("there are more entries than the size line announces");
  return matrix;
}

std::vector<double> read_matrix_market_vector(const std::filesystem::path& path, int length) {
  const Triplets matrix = read_matrix_market(path);
  const bool is_column = matrix.row_count == length && matrix.column_count == 1;
  if (!is_column && (matrix.row_count != 1 || matrix.column_count != length)) {
    throw FileError(path, "expected a vector of " + std::to_string(length) +
                              " elements, but the file holds " + shape(matrix));
  }
  const std::vector<int>& positions = is_column ? matrix.rows : matrix.columns;
  std::vector<double> values(static_cast<std::size_t>(length));
  for (std::size_t entry = 0; entry < positions.size(); ++entry) {
    values[static_cast<std::size_t>(positions[entry])] += matrix.values[entry];
  }
  return values;
}

void write_matrix_market_vector(const std::filesystem::path& path, std::span<const double> values) {
  std::string text = "%%MatrixMarket matrix array real general\n";
  text += std::to_string(values.size()) + " 1\n";
  std::array<char, 32> digits{};
  for (const double value : values) {
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr) += '\n';
  }
  replace_file(path, text);
}

}  // namespace tilework::io
