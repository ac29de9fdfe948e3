// Builds matrices for the sparse tests, and checks solutions on the host.
#pragma once

#include <gmock/gmock.h>
#include <tilework/io/matrix_market.hpp>
#include <tilework/sparse.hpp>

#include <algorithm>
#include <cmath>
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

/// A band of `reach` entries on each side, with rows and columns scaled over six decades.
inline io::Triplets band(int size, int reach, double spread = 1000) {
  io::Triplets a{size, size, {}, {}, {}};
  const auto scale = [&](int i) { return std::pow(spread, std::sin(i)); };
  for (int i = 0; i < size; ++i) {
    for (int j = std::max(i - reach, 0); j <= std::min(i + reach, size - 1); ++j) {
      add_entry(a, i, j, (i == j ? 2 * reach + 0.5 : -1) * scale(i) * scale(j));
    }
  }
  return a;
}

/// tridiag(-1, 2, -1), with `corner` as the first and the last entry of the diagonal.
inline io::Triplets second_difference(int size, double corner) {
  io::Triplets a{size, size, {}, {}, {}};
  for (int i = 0; i < size; ++i) {
    add_entry(a, i, i, i == 0 || i == size - 1 ? corner : 2);
    if (i > 0) add_entry(a, i, i - 1, -1), add_entry(a, i - 1, i, -1);
  }
  return a;
}

/// A b in the range of the singular `second_difference(size, 1)`, but for a constant.
inline std::vector<double> two_cosines(int size, double inconsistency = 0) {
  std::vector<double> b(size);
  for (int i = 0; i < size; ++i) {
    const double angle = M_PI * (i + 0.5) / size;
    b[i] = std::cos(angle) + 0.3 * std::cos(7 * angle) + inconsistency;
  }
  return b;
}

/// Holds the reported residual against one computed here.
inline void expect_true_residual(const io::Triplets& a, const std::vector<double>& b,
                                 const std::vector<double>& x, const sparse::SolveResult& result) {
  const auto image = times(a, x);
  double r_norm = 0;
  double b_norm = 0;
  for (std::size_t i = 0; i < b.size(); ++i) {
    r_norm = std::hypot(r_norm, b[i] - image[i]);
    b_norm = std::hypot(b_norm, b[i]);
  }
  if (std::isfinite(result.residual) && b_norm > 0) {
    EXPECT_NEAR(result.residual, r_norm / b_norm, 1e-11 + 1e-3 * result.residual);
  }
}

}  // namespace tilework::test
