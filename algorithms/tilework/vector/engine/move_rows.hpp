// Fills the rows of one array with chosen rows of another, on each executor.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/operands/call.hpp>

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

  From from;
  Order order;
  To to;
  Veto veto;

  KOKKOS_FORCEINLINE_FUNCTION void move(std::size_t i) const {
    const auto row = order(i);
    for (std::size_t c = 0; c < to.width(); ++c) to(i, c) = static_cast<Element>(from(row, c));
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i) const {
    if (!veto.is_cast()) with_scalars_loaded(*this).move(i);
  }

  template <class Self, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void visit_leaves(Self& self, const Visit& visit) {
    for_each_leaf(self.order, visit);
  }
};

/// A team takes a tile of rows, and neighbouring threads write neighbouring elements of it.
template <class Move>
struct MoveTiles {
  using Element = typename Move::Element;
  static constexpr int threads = 256;
  /// A thread's loads in flight.
  static constexpr int batch = std::clamp<int>(32 / sizeof(Element), 1, 8);
  /// Wider rows would not let a tile be counted in 32 bits.
  static constexpr std::size_t widest = 1 << 20;

  Move unloaded_move;
  unsigned tile_rows;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    if (unloaded_move.veto.is_cast()) return;
    const Move move = with_scalars_loaded(unloaded_move);
    const std::size_t step = std::size_t(team.count) * tile_rows;
    for (auto first = std::size_t(team.index) * tile_rows; first < move.to.size; first += step) {
      const auto rows =
          unsigned(move.to.size - first < tile_rows ? move.to.size - first : tile_rows);
      for (unsigned at = team.rank; at < rows * move.to.width(); at += threads * batch) {
        move_batch(move, first, rows, at);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void move_batch(const Move& move, std::size_t first,
                                                     unsigned rows, unsigned at) {
    const auto width = unsigned(move.to.width());
    const bool is_by_row = width == 1 || move.to.column_stride < move.to.row_stride;
    Element values[batch];
    Element* places[batch];
    TILEWORK_UNROLL
    for (int k = 0; k < batch; ++k) {
      // Past the end the first element is read again, so that no branch holds the loads apart.
      const unsigned own = at + k * threads < rows * width ? at + k * threads : at;
      const std::size_t row = first + (is_by_row ? own / width : own % rows);
      const unsigned column = is_by_row ? own % width : own / rows;
      values[k] = static_cast<Element>(move.from(move.order(row), column));
      places[k] = &move.to(row, column);
    }
    TILEWORK_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (at + k * threads < rows * width) *places[k] = values[k];
    }
  }
};

template <class From, class Order, class To>
void move_on_cpu(const RowMove<From, Order, To> move, Range rows) {
  using Element = typename To::Element;
  if constexpr (std::is_same_v<From, To> && std::is_same_v<Order, Position<std::size_t>> &&
                std::is_trivially_copyable_v<Element>) {
    if (move.from.is_packed() && move.to.is_packed()) {
      std::memcpy(static_cast<void*>(&move.to(rows.begin, 0)), &move.from(rows.begin, 0),
                  rows.size() * move.to.width() * sizeof(Element));
      return;
    }
  }
  TILEWORK_UNROLL_IN_PART
  for (std::size_t i = rows.begin; i < rows.end; ++i) move.move(i);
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
                   [&](Range rows) { move_on_cpu(with_scalars_loaded(move), rows); });
  } else {
    if constexpr (executor_for<Exec> == Executor::gpu) {
      using Kernel = MoveTiles<RowMove<From, Order, To>>;
      if (to.width() <= Kernel::widest) {
        // Whole warps go down a column, or else one row may fill a tile.
        const std::size_t least = to.column_stride < to.row_stride ? 1 : 64;
        const std::size_t rows =
            least * std::max<std::size_t>(Kernel::threads * Kernel::batch / to.width() / least, 1);
        const auto teams = std::min(divide_up(to.size, rows), most_teams<Exec>(Kernel::threads));
        return launch_teams<Kernel::threads>(exec, label, int(teams), Kernel{move, unsigned(rows)});
      }
    }
    for_each_index(exec, label, to.size, move);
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
