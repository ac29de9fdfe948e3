// Reads matrices and vectors from Matrix Market files, and writes vectors to them.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <tilework/io/files.hpp>
#include <tilework/io/threads.hpp>
#include <vector>

namespace tilework::io {

/// A matrix as a list of entries in any order, counted from 0. Repeated entries stand for their
/// sum.
struct Triplets {
  int row_count = 0;
  int column_count = 0;
  std::vector<int> rows;
  std::vector<int> columns;
  std::vector<double> values;
};

/// Gets a message of the form "PATH: doubt" about a file that was read all the same.
using WarningHandler = std::function<void(const std::string&)>;

/// Reads a real, integer or pattern matrix, in coordinate or array form, plain or compressed by
/// gzip. The half that a symmetric or skew-symmetric file leaves out is filled in. Throws a
/// FileError that names the line and cause. Calls `warn` if the last line of numbers has no end,
/// since what is left of a number that lost its last digits is still a number. The threads parse
/// the coordinate form, and change neither the order of the entries nor an error.
Triplets read_matrix_market(const std::filesystem::path& path, const WarningHandler& warn = {},
                            const Threads& threads = {});

/// Reads a matrix of one column or one row. Throws a FileError unless it has `length` elements.
std::vector<double> read_matrix_market_vector(const std::filesystem::path& path, int length,
                                              const WarningHandler& warn = {});

/// Replaces the file by one column in array form, from which the same doubles are read back. A
/// name that ends in .gz is compressed.
void write_matrix_market_vector(const std::filesystem::path& path, std::span<const double> values);

}  // namespace tilework::io
