// Parses and prints the Matrix Market format. The readers in Debian 12 do not serve: Eigen's
// ignores symmetry and accepts a cut-off file, and CHOLMOD's invents values for a symmetric pattern
// and takes an index of 0 to mean that all count from 0.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <limits>
#include <tilework/io/matrix_market.hpp>

#include "deflate.hpp"
#include "extension.hpp"
#include "matrix_entries.hpp"

namespace tilework::io {
namespace {

using detail::Banner;
using detail::in_quotes;
using detail::Symmetry;
using detail::WordReader;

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
                "; unpack the file if it is a tar, zip or other archive, and save it as UTF-8 if "
                "it is UTF-16");
  }
  reader.require_newlines();
  choose(reader, {"matrix"});
  const bool dense = choose(reader, {"array", "coordinate"}) == 0;
  const bool pattern =
      choose(reader, {"pattern", "real", "double", "integer", "unsigned-integer"}) == 0;
  constexpr std::array symmetries{Symmetry::general, Symmetry::symmetric, Symmetry::symmetric,
                                  Symmetry::skew};
  const Symmetry symmetry =
      symmetries.at(choose(reader, {"general", "symmetric", "hermitian", "skew-symmetric"}));
  if (dense && pattern) reader.fail("a pattern cannot be in array form");
  reader.end_line();
  return {dense, pattern, symmetry};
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

std::string shape(const Triplets& matrix) {
  return std::to_string(matrix.row_count) + " x " + std::to_string(matrix.column_count);
}

Triplets read_matrix(WordReader& reader, std::size_t file_bytes, const Threads& threads) {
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
    const auto count = reader.integer("entry count", 0, std::numeric_limits<std::int64_t>::max());
    reader.end_line();
    read_entries(reader, banner, count, file_bytes, threads, matrix);
  }
  if (reader.next_data_line()) reader.fail("there are more entries than the size line announces");
  return matrix;
}

}  // namespace

Triplets read_matrix_market(const std::filesystem::path& path, const WarningHandler& warn,
                            const Threads& threads) {
  detail::LineBlocks file(path, std::clamp(threads.count / 2, 2, 64) * WordReader::longest_line);
  WordReader reader(file);
  std::error_code is_unknown;
  const std::size_t file_bytes = std::filesystem::file_size(path, is_unknown);
  Triplets matrix;
  try {
    matrix = read_matrix(reader, is_unknown ? 0 : file_bytes, threads);
  } catch (const detail::BadText& error) {
    file.require_intact();  // Damaged gzip data turns into bad text long before its checksum.
    throw FileError(path, error.what());
  }
  if (warn && !reader.unended_line().empty()) {
    warn(path.string() + ": the last line has no end, so it may be cut off; it was read as " +
         in_quotes(reader.unended_line()));
  }
  return matrix;
}

std::vector<double> read_matrix_market_vector(const std::filesystem::path& path, int length,
                                              const WarningHandler& warn) {
  const Triplets matrix = read_matrix_market(path, warn);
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
  if (detail::lower_case_extension(path) == ".gz") text = detail::gzip(text);
  replace_file(path, text);
}

}  // namespace tilework::io
