// The matrix type, and its product with a vector as an expression.
#pragma once

#include <KokkosSparse_CrsMatrix.hpp>
#include <tilework/sparse/engine/column.hpp>
#include <tilework/vector.hpp>

#include <cstddef>
#include <limits>
#include <string>

namespace tilework {
namespace detail::crs {

template <class Exec>
using Rows = Kokkos::RangePolicy<typename Exec::execution_space, Kokkos::IndexType<std::size_t>>;

template <class Integer>
void require_countable(const char* function, const char* what, double count) {
  constexpr auto most = std::numeric_limits<Integer>::max();
  if (count < static_cast<double>(most)) return;
  refuse(function, std::string("the matrix has too many ") + what + "; its type holds fewer than " +
                       std::to_string(most));
}

template <class Offsets, class Columns, class Values, class Elements>
struct RowProduct {
  static constexpr bool is_scalar = false;
  static constexpr std::size_t element_bytes = 32;
  static constexpr std::size_t entries_at_once = 8;
  static constexpr std::size_t entries_ahead = 512;

  Offsets offsets;
  Columns columns;
  Values values;
  Elements x;

  KOKKOS_FORCEINLINE_FUNCTION auto term(std::size_t entry) const {
    return values(entry) * x(columns(entry));
  }

  KOKKOS_FORCEINLINE_FUNCTION auto pair(std::size_t entry) const {
    return term(entry) + term(entry + 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_after(std::size_t entry) const {
    prefetch_on_cpu(values.data + entry + entries_ahead);
    prefetch_on_cpu(columns.data + entry + entries_ahead);
  }

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(std::size_t row) const {
    decltype(term(0)) sum = 0;
    std::size_t entry = offsets(row);
    const std::size_t end = offsets(row + 1);
    // Sums of pairs spare a long row from waiting for each addition in turn.
    TILEWORK_NO_UNROLL
    for (; entry + entries_at_once <= end; entry += entries_at_once) {
      prefetch_after(entry);
      sum += (pair(entry) + pair(entry + 2)) + (pair(entry + 4) + pair(entry + 6));
    }
    prefetch_after(entry);
    for (std::size_t k = 0; k < entries_at_once - 1 && k != end - entry; ++k) {
      sum += term(entry + k);
    }
    return sum;
  }

  /// An expression may have scalars to load. An array is not read in step with the rows.
  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves([[maybe_unused]] Self& self,
                                                       [[maybe_unused]] const Visit& visit) {
    if constexpr (!InMemory<Elements>) for_each_leaf(self.x, visit);
  }
};

template <class Matrix, class X>
struct Product : VectorExpression {
  Matrix matrix;
  X x;

  template <class Context, class Call>
  auto bind(Call& call, Role role) const {
    const auto whole = [&](const auto& array, const char* name) {
      return call.template array<Access::read>(array, reading(name, Reach::anywhere));
    };
    auto offsets = whole(matrix.graph.row_map, "the matrix");
    auto columns = whole(matrix.graph.entries, "the matrix");
    auto values = whole(matrix.values, "the matrix");
    auto elements = bind_factor(call);
    call.require_length({role.name, static_cast<std::size_t>(matrix.numRows())});
    return RowProduct<decltype(offsets), decltype(columns), decltype(values), decltype(elements)>{
        offsets, columns, values, elements};
  }

  /// An expression has the call's length, so its matrix must be square.
  template <class Call>
  auto bind_factor(Call& call) const {
    constexpr Role role = reading("a matrix's factor", Reach::anywhere);
    const Extent row{"a row of the matrix", static_cast<std::size_t>(matrix.numCols())};
    if constexpr (Expression<X>) {
      call.require_length(row);
      return call.input(x, role);
    } else {
      auto elements = call.template array<Access::read>(x, role);
      require_same_extent(call.name(), row, {"its factor", elements.size});
      return elements;
    }
  }
};

}  // namespace detail::crs

namespace sparse {

/// A Kokkos Kernels matrix for `Exec`. `Offset` limits the number of entries.
template <class T, class Exec = Kokkos::DefaultExecutionSpace, class Offset = int>
using Matrix = KokkosSparse::CrsMatrix<T, int, Kokkos::Device<Exec, typename Exec::memory_space>,
                                       void, Offset>;

/// The vector expression `matrix` times `x`, for any CrsMatrix. The same call cannot write `x`. A
/// row is one thread's work, so on a GPU KokkosSparse::spmv is faster for long rows.
template <class CrsMatrix, class X>
detail::crs::Product<CrsMatrix, X> product(CrsMatrix&& matrix, X&& x) {
  return {{}, std::forward<CrsMatrix>(matrix), std::forward<X>(x)};
}

}  // namespace sparse
}  // namespace tilework
