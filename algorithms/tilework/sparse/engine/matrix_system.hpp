// A CrsMatrix of Kokkos Kernels as the system of a solver.
#pragma once

#include <KokkosSparse_spmv.hpp>
#include <tilework/sparse/assembly.hpp>
#include <tilework/sparse/engine/system.hpp>

#include <cmath>
#include <span>
#include <string>

namespace tilework::detail::crs {

/// Adds row i of (A - Aᵀ) u to `skew`, for a fixed u from 1 to 3. That needs no order in the rows.
template <class CrsMatrix, class Sums>
struct CompareWithTranspose {
  CrsMatrix matrix;
  Sums skew;
  Sums magnitude;

  KOKKOS_INLINE_FUNCTION void operator()(std::size_t row) const {
    const auto u = [](std::size_t i) { return 2 + Noise{1}(i); };
    double product = 0;
    double size = 0;
    for (auto k = matrix.graph.row_map(row); k < matrix.graph.row_map(row + 1); ++k) {
      const std::size_t column = matrix.graph.entries(k);
      const double value = matrix.values(k);
      size += std::fabs(value);
      if (column == row) continue;
      product += value * u(column);
      Kokkos::atomic_add(&skew(column), -value * u(row));
    }
    Kokkos::atomic_add(&skew(row), product);
    magnitude(row) = size;
  }
};

template <class CrsMatrix, class Diagonal>
struct TakeDiagonal {
  CrsMatrix matrix;
  Diagonal diagonal;
  double least_share;  ///< The row's largest entry stands in for one below this share of it.

  KOKKOS_INLINE_FUNCTION void operator()(std::size_t row) const {
    diagonal(row) = 0;
    double largest = 0;
    for (auto k = matrix.graph.row_map(row); k < matrix.graph.row_map(row + 1); ++k) {
      if (std::size_t(matrix.graph.entries(k)) == row) diagonal(row) += matrix.values(k);
      largest = greater<double>(largest, std::fabs(matrix.values(k)));
    }
    if (std::fabs(diagonal(row)) < least_share * largest) diagonal(row) = largest;
  }
};

template <class Exec, class CrsMatrix>
class MatrixSystem {
 public:
  using Value = typename CrsMatrix::non_const_value_type;
  using Vector = Column<Value, Exec>;
  using Diagonal = Vector;
  static constexpr bool is_distributed = false;

  MatrixSystem(const Exec& exec, const char* function, const CrsMatrix& matrix)
      : exec_(exec), matrix_(matrix) {
    if (matrix.numRows() != matrix.numCols()) {
      refuse(function, "the matrix is not square: it has " + std::to_string(matrix.numRows()) +
                           " rows and " + std::to_string(matrix.numCols()) + " columns");
    }
    require_in_range(exec, function, "column", matrix.graph.entries, size());
    if constexpr (!is_cpu<Exec>) {
      if (size() == 0) return;
      const auto starts = Kokkos::subview(matrix.graph.row_map, std::pair(std::size_t{0}, size()));
      const auto ends =
          Kokkos::subview(matrix.graph.row_map, std::pair(std::size_t{1}, size() + 1));
      has_long_rows_ =
          std::size_t(tilework::maximum(exec, ends - starts).value) > longest_short_row;
    }
  }

  std::size_t size() const { return matrix_.numRows(); }
  void sum_across_ranks(std::span<double>) const {}

  template <class Then>
  auto multiply(const Vector& x, const Vector& y, const Then& then) const {
    if constexpr (!is_cpu<Exec>) {
      if (has_long_rows_) {
        spmv(x, y);
        return then();
      }
    }
    return then(tilework::assign(y, product(x)));
  }

  /// Whether `product` is the fastest way to multiply.
  bool has_short_rows() const { return !has_long_rows_; }

  template <class X>
  auto product(const X& x) const {
    return sparse::product(matrix_, x);
  }

  void copy_diagonal(const Vector& diagonal, double least_share = 0) const {
    Kokkos::parallel_for("tilework::sparse::diagonal", Rows<Exec>(exec_, 0, size()),
                         TakeDiagonal<CrsMatrix, Vector>{matrix_, diagonal, least_share});
  }

  /// What shows that the matrix is not symmetric, or an empty string.
  std::string find_asymmetry(const Vector&, const Vector&, const Vector&) const {
    using Sums = Column<double, Exec>;
    constexpr const char* label = "tilework::sparse::symmetry";
    const auto skew = unset<Sums>(exec_, label, size());
    const auto magnitude = unset<Sums>(exec_, label, size());
    tilework::fill(exec_, skew, 0.0);
    Kokkos::parallel_for(label, Rows<Exec>(exec_, 0, size()),
                         CompareWithTranspose<CrsMatrix, Sums>{matrix_, skew, magnitude});
    const auto worst =
        tilework::maximum(exec_, tilework::abs(skew) - symmetry_tolerance<Value>() * magnitude);
    if (is_nan(worst.value) || worst.value <= 0) return {};
    const std::string place = std::to_string(worst.index + 1);
    return "row " + place + " differs from column " + place + ", counted from 1";
  }

 private:
  static constexpr std::size_t longest_short_row = 32;

  void spmv(const Vector& x, const Vector& y) const {
    const Value one = 1;
    const Value zero = 0;
    const typename Exec::execution_space& space = exec_;
    if constexpr (requires { KokkosSparse::spmv(space, "N", one, matrix_, x, zero, y); }) {
      KokkosSparse::spmv(space, "N", one, matrix_, x, zero, y);
    } else {  // An old Kokkos Kernels works on the default instance.
      fence(exec_, "tilework::sparse::multiply");
      KokkosSparse::spmv("N", one, matrix_, x, zero, y);
      fence(Exec{}, "tilework::sparse::multiply");
    }
  }

  Exec exec_;
  CrsMatrix matrix_;
  bool has_long_rows_ = false;
};

template <class Exec, class A>
requires requires { typename A::row_map_type; }
struct SystemFor<Exec, A> {
  using type = MatrixSystem<Exec, A>;
};

}  // namespace tilework::detail::crs
