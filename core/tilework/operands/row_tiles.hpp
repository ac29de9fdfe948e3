// Moves rows from one array to another on a GPU, or on any backend as independent iterations.
//
// A move has `rows()` steps. Step i stores `element(i, column)` in the row `place(i)` of `to`. If
// the move `skips_rows`, there may be no such row. Nothing happens if it `is_called_off()`.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/operands/nodes.hpp>

#include <algorithm>
#include <cstddef>

namespace tilework::detail {

template <class Move>
struct MoveRow {
  Move unloaded_move;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t i) const {
    if (unloaded_move.is_called_off()) return;
    const Move move = with_scalars_loaded(unloaded_move);
    const std::size_t place = move.place(i);
    if (place >= move.to.size) return;
    for (std::size_t c = 0; c < move.to.width(); ++c) move.to(place, c) = move.element(i, c);
  }
};

/// A team takes a tile of steps, and neighbouring threads write neighbouring elements.
template <class Move>
struct MoveTiles {
  using Element = typename decltype(Move::to)::Element;
  static constexpr int threads = 256;
  /// A thread's loads in flight.
  static constexpr int batch = std::clamp<int>(32 / sizeof(Element), 1, 8);
  /// Wider rows would not let a tile be counted in 32 bits.
  static constexpr std::size_t widest = 1 << 20;

  Move unloaded_move;
  unsigned tile_rows;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    if (unloaded_move.is_called_off()) return;
    const Move move = with_scalars_loaded(unloaded_move);
    const std::size_t step = std::size_t(team.count) * tile_rows;
    for (auto first = std::size_t(team.index) * tile_rows; first < move.rows(); first += step) {
      const auto rows = unsigned(move.rows() - first < tile_rows ? move.rows() - first : tile_rows);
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
      const bool is_inside = at + k * threads < rows * width;
      const unsigned own = is_inside ? at + k * threads : at;
      const std::size_t i = first + (is_by_row ? own / width : own % rows);
      const unsigned column = is_by_row ? own % width : own / rows;
      const std::size_t place = move.place(i);
      const bool has_place = !Move::skips_rows || place < move.to.size;
      values[k] = has_place ? move.element(i, column) : Element{};
      places[k] = is_inside && has_place ? &move.to(place, column) : nullptr;
    }
    TILEWORK_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (places[k] != nullptr) *places[k] = values[k];
    }
  }
};

/// Queues a move whose target is not empty.
template <class Exec, class Move>
void queue_move(const Exec& exec, const char* label, const Move& move) {
  if constexpr (executor_for<Exec> == Executor::gpu) {
    using Kernel = MoveTiles<Move>;
    if (const std::size_t width = move.to.width(); width <= Kernel::widest) {
      // Whole warps go down a column, or else one row may fill a tile.
      const std::size_t least = move.to.column_stride < move.to.row_stride ? 1 : 64;
      const std::size_t rows =
          least * std::max<std::size_t>(Kernel::threads * Kernel::batch / width / least, 1);
      const auto teams = std::min(divide_up(move.rows(), rows), most_teams<Exec>(Kernel::threads));
      return launch_teams<Kernel::threads>(exec, label, int(teams), Kernel{move, unsigned(rows)});
    }
  }
  for_each_index(exec, label, move.rows(), MoveRow<Move>{move});
}

}  // namespace tilework::detail
