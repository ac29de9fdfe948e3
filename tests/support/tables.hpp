// Views of rank 2 whose elements say where they stand, and their rows on the host.
#pragma once

#include <cstddef>
#include <vector>

#include "support/backends.hpp"

namespace tilework::test {

/// Column c of row r holds this.
inline int cell(std::size_t row, std::size_t column) { return int(row * 100 + column + 1); }

/// A contiguous `Table` of `cell`s. `extents` are those that its type does not give.
template <class Table, class... Extents>
Table numbered_table(Extents... extents) {
  Table table(Kokkos::view_alloc("test", Kokkos::WithoutInitializing), extents...);
  std::vector<typename Table::value_type> cells(table.size());
  for (std::size_t r = 0; r < table.extent(0); ++r) {
    for (std::size_t c = 0; c < table.extent(1); ++c) {
      cells[r * table.stride(0) + c * table.stride(1)] = cell(r, c);
    }
  }
  copy_bytes<typename Table::memory_space, Kokkos::HostSpace>(table.data(), cells.data(),
                                                              cells.size() * sizeof(cells[0]));
  return table;
}

/// Which row of a `numbered_table` each of the first `count` rows is, or -1 if it is none.
template <class Table>
std::vector<int> row_numbers(const Table& table, std::size_t count) {
  const auto cells = to_host(table);
  std::vector<int> numbers(count);
  for (std::size_t r = 0; r < count; ++r) {
    const int number = int(cells[r * table.stride(0)]) / 100;
    numbers[r] = number;
    for (std::size_t c = 0; c < table.extent(1); ++c) {
      if (cells[r * table.stride(0) + c * table.stride(1)] != cell(number, c)) numbers[r] = -1;
    }
  }
  return numbers;
}

}  // namespace tilework::test
