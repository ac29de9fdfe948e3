// Fills the rows of one array with chosen rows of another, on each executor.
#pragma once

#include <tilework/operands/call.hpp>
#include <tilework/operands/row_tiles.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace tilework::detail::vec {

/// A word through which an earlier kernel can call a move off, by setting it to `when`.
struct Veto {
  std::uint64_t* word = nullptr;
  std::uint64_t when = 0;

  KOKKOS_FORCEINLINE_FUNCTION bool is_cast() const { return word != nullptr && *word == when; }
};

/// to(i, column) = from(order(i), column). The two must not overlap.
template <class From, class Order, class To>
struct RowMove {
  using Element = typename To::Element;
  static constexpr bool skips_rows = false;

  From from;
  Order order;
  To to;
  Veto veto;

  KOKKOS_FORCEINLINE_FUNCTION bool is_called_off() const { return veto.is_cast(); }
  KOKKOS_FORCEINLINE_FUNCTION std::size_t rows() const { return to.size; }
  KOKKOS_FORCEINLINE_FUNCTION std::size_t place(std::size_t i) const { return i; }
  KOKKOS_FORCEINLINE_FUNCTION Element element(std::size_t i, std::size_t column) const {
    return static_cast<Element>(from(order(i), column));
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.order, visit);
  }
};

/// How many rows before its turn a CPU asks for a row.
inline constexpr std::size_t rows_ahead = 32;

template <class Rows>
TILEWORK_HOST_INLINE void prefetch_row(const Rows& from, std::size_t row) {
  if (row >= from.size) return;
  const std::size_t pieces = from.column_stride == 1 ? 1 : std::min<std::size_t>(from.width(), 4);
  for (std::size_t c = 0; c < pieces; ++c) cpu::prefetch<cpu::Level::first>(&from(row, c));
}

/// Stops before the first index that a table does not hold, and returns where it stopped. A loop
/// that also reported it would keep only a third as many loads in flight.
template <class From, class Order, class To>
TILEWORK_NO_INLINE std::size_t move_while_inside(const RowMove<From, Order, To>& unloaded_move,
                                                 Range rows) {
  const auto move = with_scalars_loaded(unloaded_move);
  constexpr bool is_checked = requires { move.from.elements; };
  const auto from = [&] {
    if constexpr (is_checked) {
      return move.from.elements;
    } else {
      return move.from;
    }
  }();
  for (std::size_t i = rows.begin; i < rows.end; ++i) {
    const auto row = static_cast<std::size_t>(move.order(i));
    if (is_checked && row >= from.size) return i;
    if (!std::is_same_v<Order, Position<std::size_t>> && i + rows_ahead < rows.end) {
      prefetch_row(from, static_cast<std::size_t>(move.order(i + rows_ahead)));
    }
    for (std::size_t c = 0; c < move.to.width(); ++c) {
      move.to(i, c) = static_cast<typename To::Element>(from(row, c));
    }
  }
  return rows.end;
}

template <class From, class Order, class To>
void move_on_cpu(const RowMove<From, Order, To>& move, Range rows) {
  using Element = typename To::Element;
  if constexpr (std::is_same_v<From, To> && std::is_same_v<Order, Position<std::size_t>> &&
                std::is_trivially_copyable_v<Element>) {
    if (move.from.is_packed() && move.to.is_packed()) {
      std::memcpy(static_cast<void*>(&move.to(rows.begin, 0)), &move.from(rows.begin, 0),
                  rows.size() * move.to.width() * sizeof(Element));
      return;
    }
  }
  while ((rows.begin = move_while_inside(move, rows)) < rows.end) {
    MoveRow<RowMove<From, Order, To>>{move}(rows.begin++);
  }
}

/// Queues a `RowMove` for every row of `to`.
template <class Exec, class From, class Order, class To>
void move_rows(const Exec& exec, const char* label, const From& from, const Order& order,
               const To& to, Veto veto = {}) {
  if (to.bytes() == 0) return;
  const RowMove<From, Order, To> move{from, order, to, veto};
  if constexpr (is_cpu<Exec>) {
    if (veto.is_cast()) return;
    for_each_share(exec, label, workers_for(exec, to.size * to.width(), 4096), to.size,
                   [&](Range rows) { move_on_cpu(move, rows); });
  } else {
    queue_move(exec, label, move);
  }
}

template <class Exec, class In, class Indices, class Out, class Status = ThrowOnBadIndex>
void gather_rows(const Exec& exec, const In& in, const Indices& indices, Out& out,
                 const Status& status = {}) {
  static_assert(OfRankTwo<Out>, "Rows are gathered into an array of rank 2.");
  Call call(exec, "tilework::gather");
  const auto from = call.template rows<Access::read>(in, reading("the input", Reach::anywhere));
  const auto order = call.input(indices, reading("the array of indices"));
  static_assert(!decltype(order)::is_scalar, "A gather needs a vector of indices.");
  const auto to = call.template rows<Access::write>(out, writing("the output", Reach::anywhere));
  call.require_length({"the output", to.size});
  require_same_extent(call.name(), {"a row of the input", from.width()},
                      {"a row of the output", to.width()});
  move_rows(exec, call.label(), call.table(from, status), order, to);
  call.finish();
}

}  // namespace tilework::detail::vec
