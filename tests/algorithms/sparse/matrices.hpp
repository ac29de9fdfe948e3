// Builds matrices for the sparse tests, and reads them back.
#pragma once

#include <gmock/gmock.h>
#include <tilework/io/matrix_market.hpp>
#include <tilework/sparse.hpp>

#include <vector>

#include "support/backends.hpp"

namespace tilework::test {

template <class Exec>
sparse::Matrix<double, Exec> assembled(const io::Triplets& entries) {
  return sparse::assemble<sparse::Matrix<double, Exec>>(
      Exec{}, entries.row_count, entries.column_count, to_device<Exec>(entries.rows),
      to_device<Exec>(entries.columns), to_device<Exec>(entries.values));
}

inline void add_entry(io::Triplets& entries, int row, int column, double value) {
  entries.rows.push_back(row);
  entries.columns.push_back(column);
  entries.values.push_back(value);
}

inline std::vector<double> times(const io::Triplets& entries, const std::vector<double>& x) {
  std::vector<double> y(entries.row_count);
  for (std::size_t i = 0; i < entries.values.size(); ++i) {
    y[entries.rows[i]] += entries.values[i] * x[entries.columns[i]];
  }
  return y;
}

}  // namespace tilework::test
