// Reads the entries of a Matrix Market file in coordinate form, on one thread or several.
#pragma once

#include <tilework/io/matrix_market.hpp>

#include "word_reader.hpp"

namespace tilework::io::detail {

enum class Symmetry { general, symmetric, skew };

struct Banner {
  bool dense;
  bool pattern;
  Symmetry symmetry;
};

inline void add_entry(Triplets& matrix, Symmetry symmetry, int row, int column, double value) {
  matrix.rows.push_back(row);
  matrix.columns.push_back(column);
  matrix.values.push_back(value);
  if (symmetry == Symmetry::general || row == column) return;
  matrix.rows.push_back(column);
  matrix.columns.push_back(row);
  matrix.values.push_back(symmetry == Symmetry::skew ? -value : value);
}

/// What some lines of entries came to.
struct EntryTally {
  std::int64_t count = 0;
  bool has_lower = false;
  bool has_upper = false;

  void add(const EntryTally& more) {
    count += more.count;
    has_lower |= more.has_lower;
    has_upper |= more.has_upper;
  }

  /// Mirroring a file that holds both halves would double its entries.
  bool contradicts(const Banner& banner) const {
    return banner.symmetry != Symmetry::general && has_lower && has_upper;
  }
};

inline EntryTally read_entry(WordReader& reader, const Banner& banner, Triplets& matrix) {
  const auto row = static_cast<int>(reader.integer("row", 1, matrix.row_count) - 1);
  const auto column = static_cast<int>(reader.integer("column", 1, matrix.column_count) - 1);
  add_entry(matrix, banner.symmetry, row, column, banner.pattern ? 1.0 : reader.real());
  reader.end_line();
  return {1, row > column, row < column};
}

/// One thread's part of a block of lines. Two of them share no cache line.
struct alignas(128) EntryPart {
  Triplets matrix;
  EntryTally tally;
  std::int64_t lines = 0;

  void read(std::string_view text, const Banner& banner) {
    matrix.rows.clear();
    matrix.columns.clear();
    matrix.values.clear();
    tally = {};
    WordReader reader(text);
    while (reader.next_data_line()) tally.add(read_entry(reader, banner, matrix));
    lines = reader.line_number();
  }

  void append_to(Triplets& all) const {
    all.rows.insert(all.rows.end(), matrix.rows.begin(), matrix.rows.end());
    all.columns.insert(all.columns.end(), matrix.columns.begin(), matrix.columns.end());
    all.values.insert(all.values.end(), matrix.values.begin(), matrix.values.end());
  }
};

/// Returns whether all lines were good.
inline bool read_parts(std::string_view text, const Banner& banner, const Threads& threads,
                       std::vector<EntryPart>& parts) try {
  const auto start_of = [&](std::size_t part) {
    const std::size_t least = text.size() * part / parts.size();
    return least == 0 ? 0 : text.find('\n', least - 1) + 1;
  };
  for_each_share(threads, parts.size(), [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      parts[i].read(text.substr(start_of(i), start_of(i + 1) - start_of(i)), banner);
    }
  });
  return true;
} catch (const BadText&) {
  return false;
}

/// Reads block after block, but none with a fault: one thread must find the first, and its line.
inline EntryTally read_entries_on_threads(WordReader& reader, const Banner& banner,
                                          std::int64_t count, const Threads& threads,
                                          Triplets& matrix) {
  std::vector<EntryPart> parts(threads.count, {matrix, {}});
  for (EntryTally tally;;) {
    const std::string_view text = reader.lines_ahead();
    if (text.empty() || !read_parts(text, banner, threads, parts)) return tally;
    EntryTally with_block = tally;
    std::int64_t lines = 0;
    for (const EntryPart& part : parts) {
      with_block.add(part.tally);
      lines += part.lines;
    }
    if (with_block.count > count || with_block.contradicts(banner)) return tally;
    for (const EntryPart& part : parts) part.append_to(matrix);
    reader.skip_lines_ahead(lines);
    tally = with_block;
  }
}

/// Reads `count` entries into an empty matrix. The size of the file, if it is known, keeps a
/// boastful count from claiming memory.
inline void read_entries(WordReader& reader, const Banner& banner, std::int64_t count,
                         std::size_t file_bytes, const Threads& threads, Triplets& matrix) {
  constexpr std::int64_t least_for_threads = 1 << 12;
  const std::size_t room = std::min<std::size_t>(count, file_bytes / std::size("1 1")) *
                           (banner.symmetry == Symmetry::general ? 1 : 2);
  matrix.rows.reserve(room);
  matrix.columns.reserve(room);
  matrix.values.reserve(room);
  EntryTally tally;
  if (threads.count > 1 && count >= least_for_threads) {
    tally = read_entries_on_threads(reader, banner, count, threads, matrix);
  }
  while (tally.count < count) {
    if (!reader.next_data_line()) {
      reader.fail("the file is cut off after " + std::to_string(tally.count) + " of its " +
                  std::to_string(count) + " entries");
    }
    tally.add(read_entry(reader, banner, matrix));
    if (tally.contradicts(banner)) {
      reader.fail(
          "a symmetric file holds one triangle, but this one has entries on both sides of the "
          "diagonal; if it holds the whole matrix, write 'general' in the first line");
    }
  }
}

}  // namespace tilework::io::detail
