// Moves rows from one array to another on a GPU, or on any backend as independent iterations.
//
// A move has `rows()` steps. Step i stores `element(i, column)` in the row `place(i)` of `to`. If
// the move `skips_rows`, there may be no such row. Nothing happens if it `is_called_off()`.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/operands/nodes.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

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

/// A team takes a tile of steps, and neighbouring threads write neighbouring elements: along the
/// rows if `IsByRow`, or else down a few columns, for which a thread finds its places only once.
template <class Move, bool IsByRow>
struct MoveTiles {
  using Element = typename decltype(Move::to)::Element;
  static constexpr int threads = 256;
  /// A thread's loads in flight.
  static constexpr int batch = std::clamp<int>(32 / sizeof(Element), 1, 8);
  static constexpr std::size_t tile_columns = 4;

  Move unloaded_move;
  unsigned tile_rows;
  std::size_t tiles_down;
  std::size_t tiles;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    if (unloaded_move.is_called_off()) return;
    const Move move = with_scalars_loaded(unloaded_move);
    for (std::size_t tile = team.index; tile < tiles; tile += team.count) {
      const std::size_t across = tile < tiles_down ? 0 : tile / tiles_down;
      const std::size_t first = (tile - across * tiles_down) * tile_rows;
      const auto rows = unsigned(move.rows() - first < tile_rows ? move.rows() - first : tile_rows);
      const unsigned count = IsByRow ? rows * unsigned(move.to.width()) : rows;
      for (unsigned at = team.rank; at < count; at += threads * batch) {
        move_batch(move, first, across * tile_columns, at, count);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void move_batch(const Move& move, std::size_t first,
                                                     std::size_t first_column, unsigned at,
                                                     unsigned count) {
    const unsigned per_row = IsByRow ? unsigned(move.to.width()) : 1;
    // Past the end the first element is read again, so that no branch holds the loads apart.
    const auto is_inside = [&](int k) { return at + k * threads < count; };
    const auto own = [&](int k) { return is_inside(k) ? at + k * threads : at; };
    std::size_t places[batch];
    TILEWORK_UNROLL
    for (int k = 0; k < batch; ++k) places[k] = move.place(first + own(k) / per_row);
    const auto has_place = [&](int k) { return !Move::skips_rows || places[k] < move.to.size; };
    const std::size_t left = move.to.width() - first_column;
    const unsigned passes = IsByRow ? 1 : unsigned(left < tile_columns ? left : tile_columns);
    TILEWORK_NO_UNROLL
    for (unsigned c = 0; c < passes; ++c) {
      const auto column = [&](int k) { return IsByRow ? own(k) % per_row : first_column + c; };
      Element values[batch];
      TILEWORK_UNROLL
      for (int k = 0; k < batch; ++k) {
        values[k] = has_place(k) ? move.element(first + own(k) / per_row, column(k)) : Element{};
      }
      TILEWORK_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (is_inside(k) && has_place(k)) move.to(places[k], column(k)) = values[k];
      }
    }
  }
};

template <bool IsByRow, class Exec, class Move>
void queue_tiles(const Exec& exec, const char* label, const Move& move) {
  using Kernel = MoveTiles<Move, IsByRow>;
  constexpr std::size_t steps = Kernel::threads * Kernel::batch;
  const std::size_t rows = IsByRow ? std::max<std::size_t>(steps / move.to.width(), 1) : steps;
  const std::size_t down = divide_up(move.rows(), rows);
  const std::size_t tiles = down * (IsByRow ? 1 : divide_up(move.to.width(), Kernel::tile_columns));
  const auto teams = std::min(tiles, most_teams<Exec>(Kernel::threads));
  launch_teams<Kernel::threads>(exec, label, int(teams), Kernel{move, unsigned(rows), down, tiles});
}

/// Queues a move whose target is not empty.
template <class Exec, class Move>
void queue_move(const Exec& exec, const char* label, const Move& move) {
  if constexpr (executor_for<Exec> == Executor::gpu) {
    if constexpr (decltype(move.to)::fixed_width != 1) {
      // A tile's elements are counted in 32 bits.
      if (move.to.column_stride < move.to.row_stride && move.to.width() <= INT32_MAX) {
        return queue_tiles<true>(exec, label, move);
      }
    }
    queue_tiles<false>(exec, label, move);
  } else {
    for_each_index(exec, label, move.rows(), MoveRow<Move>{move});
  }
}

}  // namespace tilework::detail
