// Builds a matrix in compressed rows from unsorted triplets, on the device.
#pragma once

#include <tilework/scan/prefix.hpp>
#include <tilework/sort/search.hpp>
#include <tilework/sort/sorts.hpp>
#include <tilework/sparse/matrix.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace tilework {
namespace detail::crs {

/// Throws unless each of `indices` is from 0 to below `count`.
template <class Exec, class Indices>
void require_in_range(const Exec& exec, const char* function, const char* what,
                      const Indices& indices, std::size_t count) {
  if (indices.size() == 0) return;
  const auto [least, most] =
      tilework::evaluate(exec, tilework::minimum(indices), tilework::maximum(indices));
  for (const auto& found : {least, most}) {
    if (static_cast<std::size_t>(found.value) < count) continue;
    throw std::out_of_range(std::string("tilework::") + function + ": entry " +
                            std::to_string(found.index) + " is in " + what + " " +
                            std::to_string(found.value) + ", but the matrix has " +
                            std::to_string(count) + " " + what + "s");
  }
}

/// Turns counts, and a last element, into offsets. Returns the total.
template <class Exec, class Offsets>
std::size_t scan_to_offsets(const Exec& exec, const Offsets& offsets) {
  tilework::exclusive_scan(exec, offsets, offsets, value_of<Offsets>{0});
  return tilework::evaluate(exec, tilework::fetch(Kokkos::subview(offsets, offsets.size() - 1)));
}

/// A row and a column as one number for the radix sort.
struct PackedCells {
  using Key = std::uint64_t;

  int column_bits;

  explicit PackedCells(std::size_t column_count) : column_bits(std::bit_width(column_count)) {}

  KOKKOS_FORCEINLINE_FUNCTION Key operator()(std::uint64_t row, std::uint64_t column) const {
    return row << column_bits | column;
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t column(Key key) const {
    return key & ((Key{1} << column_bits) - 1);
  }
};

/// Ordinals of 64 bits may not fit into one number, and take the merge sort.
struct WideCells {
  struct Key {
    std::uint64_t row;
    std::uint64_t column;

    KOKKOS_FORCEINLINE_FUNCTION bool operator<(const Key& other) const {
      return row != other.row ? row < other.row : column < other.column;
    }
  };

  explicit WideCells(std::size_t) {}

  KOKKOS_FORCEINLINE_FUNCTION Key operator()(std::uint64_t row, std::uint64_t column) const {
    return {row, column};
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t column(const Key& key) const { return key.column; }
};

template <class CrsMatrix, class Exec, class RowsIn, class ColumnsIn, class ValuesIn>
CrsMatrix assemble(const Exec& exec, std::size_t row_count, std::size_t column_count,
                   const RowsIn& rows, const ColumnsIn& columns, const ValuesIn& values) {
  using Offsets = typename CrsMatrix::row_map_type::non_const_type;
  using Cells = std::conditional_t<sizeof(typename CrsMatrix::non_const_ordinal_type) <= 4,
                                   PackedCells, WideCells>;
  using Keys = Kokkos::View<typename Cells::Key*, typename Exec::memory_space>;
  constexpr const char* label = "tilework::sparse::assemble";
  const std::size_t size = rows.size();
  const Cells cells(column_count);

  // The sort is stable, so repeats stay in the caller's order.
  const auto keys = unset<Keys>(exec, label, size);
  const auto order = unset<Offsets>(exec, label, size);
  Kokkos::parallel_for(
      label, Rows<Exec>(exec, 0, size), KOKKOS_LAMBDA(std::size_t i) {
        keys(i) = cells(rows(i), columns(i));
        order(i) = i;
      });
  tilework::sort_by_key(exec, keys, order);

  const auto entries_before = unset<Offsets>(exec, label, size + 1);
  Kokkos::parallel_for(
      label, Rows<Exec>(exec, 0, size + 1), KOKKOS_LAMBDA(std::size_t i) {
        entries_before(i) = i < size && (i == 0 || keys(i - 1) < keys(i)) ? 1 : 0;
      });
  const std::size_t entry_count = scan_to_offsets(exec, entries_before);
  const auto entries = unset<typename CrsMatrix::index_type>(exec, label, entry_count);
  const auto sums = unset<typename CrsMatrix::values_type>(exec, label, entry_count);
  Kokkos::parallel_for(
      label, Rows<Exec>(exec, 0, size), KOKKOS_LAMBDA(std::size_t first) {
        const auto entry = entries_before(first);
        if (entries_before(first + 1) == entry) return;
        typename CrsMatrix::non_const_value_type sum = 0;
        for (std::size_t i = first; i < size && entries_before(i + 1) == entry + 1; ++i) {
          sum += values(order(i));
        }
        entries(entry) = cells.column(keys(first));
        sums(entry) = sum;
      });

  const auto offsets = unset<Offsets>(exec, label, row_count + 1);
  tilework::lower_bound(exec, keys, tilework::elementwise(cells, positions(row_count + 1), 0),
                        offsets);
  Kokkos::parallel_for(
      label, Rows<Exec>(exec, 0, row_count + 1),
      KOKKOS_LAMBDA(std::size_t row) { offsets(row) = entries_before(offsets(row)); });
  fence(exec, label);  // The keys go out of scope.
  return CrsMatrix(label, row_count, column_count, entry_count, sums, offsets, entries);
}

}  // namespace detail::crs

namespace sparse {

/// The CrsMatrix with `values[i]` at (`rows[i]`, `columns[i]`), counted from 0. Triplets come in
/// any order; repeats are summed in that order. Each row comes out sorted by column. Fences, and
/// throws std::out_of_range for a triplet outside the matrix.
template <class CrsMatrix, class Exec, class Rows, class Columns, class Values>
CrsMatrix assemble(const Exec& exec, std::size_t row_count, std::size_t column_count,
                   const Rows& rows, const Columns& columns, const Values& values) {
  using namespace detail;
  Call call(exec, "tilework::sparse::assemble");
  const char* function = call.name();
  require_same_extent(function, {"rows", rows.size()}, {"columns", columns.size()});
  require_same_extent(function, {"rows", rows.size()}, {"values", values.size()});
  using Ordinal = typename CrsMatrix::non_const_ordinal_type;
  crs::require_countable<Ordinal>(function, "rows or columns", std::max(row_count, column_count));
  crs::require_countable<typename CrsMatrix::non_const_size_type>(function, "entries", rows.size());
  crs::require_in_range(exec, function, "row", rows, row_count);
  crs::require_in_range(exec, function, "column", columns, column_count);
  return crs::assemble<CrsMatrix>(
      exec, row_count, column_count, call.template view<Access::read>(rows),
      call.template view<Access::read>(columns), call.template view<Access::read>(values));
}

}  // namespace sparse
}  // namespace tilework
