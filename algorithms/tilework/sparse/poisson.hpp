// The matrix of the 3D Poisson problem, as a test of any size for solvers.
#pragma once

#include <tilework/sparse/assembly.hpp>

#include <cstddef>

namespace tilework {
namespace detail::crs {

struct Grid {
  std::size_t nx, ny, nz;

  /// Calls `entry(column, value)` for the entries of a row, in order.
  template <class Entry>
  KOKKOS_INLINE_FUNCTION void for_each_entry(std::size_t row, const Entry& entry) const {
    const std::size_t x = row % nx;
    const std::size_t y = row / nx % ny;
    const std::size_t z = row / nx / ny;
    if (z > 0) entry(row - nx * ny, -1);
    if (y > 0) entry(row - nx, -1);
    if (x > 0) entry(row - 1, -1);
    entry(row, 6);
    if (x + 1 < nx) entry(row + 1, -1);
    if (y + 1 < ny) entry(row + nx, -1);
    if (z + 1 < nz) entry(row + nx * ny, -1);
  }
};

}  // namespace detail::crs

namespace sparse {

/// The 7-point Laplacian on an nx × ny × nz grid with zeros around it: 6 on the diagonal and -1 for
/// each neighbour. Point (x, y, z) is row x + nx (y + ny z). Fences.
template <class CrsMatrix, class Exec>
CrsMatrix poisson_3d(const Exec& exec, std::size_t nx, std::size_t ny, std::size_t nz) {
  using namespace detail::crs;
  using Offsets = typename CrsMatrix::row_map_type::non_const_type;
  using Offset = detail::value_of<Offsets>;
  constexpr const char* function = "sparse::poisson_3d";
  constexpr const char* label = "tilework::sparse::poisson_3d";
  const double points = static_cast<double>(nx) * static_cast<double>(ny) * static_cast<double>(nz);
  require_countable<typename CrsMatrix::non_const_ordinal_type>(function, "rows", points);
  require_countable<Offset>(function, "entries", 7 * points);

  const Grid grid{nx, ny, nz};
  const std::size_t size = nx * ny * nz;
  const auto offsets = unset<Offsets>(exec, label, size + 1);
  Kokkos::parallel_for(
      label, Rows<Exec>(exec, 0, size + 1), KOKKOS_LAMBDA(std::size_t row) {
        Offset count = 0;
        if (row < size) grid.for_each_entry(row, [&](std::size_t, int) { ++count; });
        offsets(row) = count;
      });

  const std::size_t entry_count = scan_to_offsets(exec, offsets);
  const auto columns = unset<typename CrsMatrix::index_type>(exec, label, entry_count);
  const auto values = unset<typename CrsMatrix::values_type>(exec, label, entry_count);
  Kokkos::parallel_for(
      label, Rows<Exec>(exec, 0, size), KOKKOS_LAMBDA(std::size_t row) {
        Offset next = offsets(row);
        grid.for_each_entry(row, [&](std::size_t column, int value) {
          columns(next) = column;
          values(next++) = value;
        });
      });
  return CrsMatrix(label, size, size, entry_count, values, offsets, columns);
}

}  // namespace sparse
}  // namespace tilework
