// Copies regions of several volumes to a buffer or back, in one kernel.
//
// The regions are cut into pieces of equally many cells, for 256 GPU threads each.
// Axis 0 is the one that runs fastest in memory.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/hardware/pack.hpp>
#include <tilework/stencil/engine/cell_numbers.hpp>
#include <tilework/stencil/engine/volume.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tilework::stencil::detail {

/// The faces, edges and corners of a box.
inline constexpr int most_neighbours = 26;

/// A region, whose cells lie in the buffer from `first_cell` on, for one field after another.
struct Patch {
  Cell begin;
  Cell extent;
  std::size_t first_cell;
  std::size_t first_piece;

  KOKKOS_FORCEINLINE_FUNCTION std::size_t size() const { return Region{0, extent}.size(); }

  /// Adds the cell of a number to that of another.
  KOKKOS_FORCEINLINE_FUNCTION Cell advanced(const Cell& from, const Cell& step) const {
    const int x = from[0] + step[0];
    const int y = from[1] + step[1] + (x >= extent[0] ? 1 : 0);
    return {x >= extent[0] ? x - extent[0] : x, y >= extent[1] ? y - extent[1] : y,
            from[2] + step[2] + (y >= extent[1] ? 1 : 0)};
  }
};

/// Copies towards the side that is not const.
template <class InField, class InBuffer, int Fields>
struct FaceCopy {
  using T = std::remove_const_t<InField>;
  static constexpr bool packs = std::is_const_v<InField>;
  static constexpr int lanes = 256;
  static constexpr int cells_of_lane = std::clamp<int>(96 / (Fields * sizeof(T)), 1, 8);
  static constexpr std::size_t piece_cells = std::size_t{lanes} * cells_of_lane;

  InBuffer* buffer;
  Volume<InField> fields[Fields];
  std::size_t pieces = 0;
  std::size_t patch_count = 0;
  Patch patches[most_neighbours]{};

  void add(const Region& region, std::size_t first_cell) {
    if (region.size() == 0) return;
    patches[patch_count++] = {region.begin, extents_of(region), first_cell, pieces};
    pieces += divide_up(region.size(), piece_cells);
  }

  // An index that is known only at run time would give an AMD GPU a stack.
  KOKKOS_FORCEINLINE_FUNCTION Patch patch_of(std::size_t piece) const {
    Patch found{};
    TILEWORK_UNROLL
    for (std::size_t k = 0; k < most_neighbours; ++k) {
      const Patch& next = patches[k];
      if (k == patch_count || piece < next.first_piece) break;
      found = {{next.begin[0], next.begin[1], next.begin[2]},
               {next.extent[0], next.extent[1], next.extent[2]},
               next.first_cell,
               next.first_piece};
    }
    return found;
  }

  KOKKOS_FORCEINLINE_FUNCTION InField* in_field(int field, const Patch& patch,
                                                const Cell& cell) const {
    return &Volume<InField>{&fields[field].at(patch.begin), fields[field].stride}.at(cell);
  }

  KOKKOS_FORCEINLINE_FUNCTION InBuffer* in_buffer(int field, const Patch& patch,
                                                  std::size_t number) const {
    return buffer + patch.first_cell * Fields + field * patch.size() + number;
  }

  /// All loads of a lane come before its stores, and so are in flight together.
  KOKKOS_FORCEINLINE_FUNCTION void copy_lane(std::size_t piece, int lane) const {
    const Patch patch = patch_of(piece);
    const std::size_t first = (piece - patch.first_piece) * piece_cells + lane;
    T values[cells_of_lane][Fields]{};
    const auto copy = [&](bool loads) TILEWORK_INLINE_ON_DEVICE {
      Cell cell = cell_of_number(first, patch.extent);
      const Cell step = cell_of_number(unsigned{lanes}, patch.extent);
      TILEWORK_UNROLL
      for (int k = 0; k < cells_of_lane; ++k, cell = patch.advanced(cell, step)) {
        if (cell[2] >= patch.extent[2]) break;
        TILEWORK_UNROLL
        for (int field = 0; field < Fields; ++field) {
          InField* const stored = in_field(field, patch, cell);
          InBuffer* const packed = in_buffer(field, patch, first) + k * lanes;
          if (loads) {
            values[k][field] = packs ? *stored : *packed;
          } else if constexpr (packs) {
            *packed = values[k][field];
          } else {
            *stored = values[k][field];
          }
        }
      }
    };
    copy(true);
    copy(false);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t index) const {
    copy_lane(index / lanes, int(index % lanes));
  }
};

template <class Copy>
struct FaceKernel {
  Copy copy;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    copy.copy_lane(team.index, team.rank);
  }
};

/// Copies `rows` rows of `length` cells, which lie `row_stride` and `stride` apart in their field.
template <class InField, class InBuffer>
void copy_rows(InField* field, InBuffer* packed, std::size_t rows, std::size_t length,
               std::int64_t row_stride, std::int64_t stride) {
  constexpr std::size_t short_row = 16;
  constexpr std::int64_t rows_ahead = 16;
  constexpr bool packs = std::is_const_v<InField>;
  for (std::size_t row = 0; row < rows; ++row, field += row_stride, packed += length) {
    if (stride == 1 && length > short_row) {
      if constexpr (packs) {
        std::copy_n(field, length, packed);
      } else {
        std::copy_n(packed, length, field);
      }
      continue;
    }
    // Each short row is a cache line of its own, and often a page, which no CPU foresees.
    cpu::prefetch(field + rows_ahead * row_stride);
    for (std::int64_t i = 0; i < std::int64_t(length); ++i) {
      keep_iterations_apart();
      if constexpr (packs) {
        packed[i] = field[i * stride];
      } else {
        field[i * stride] = packed[i];
      }
    }
  }
}

/// Patches differ in their cost per cell, so each thread takes a share of the rows of each.
template <class Copy>
void copy_share_on_cpu(const Copy& copy, int worker, int workers) {
  for (std::size_t k = 0; k < copy.patch_count; ++k) {
    const Patch& patch = copy.patches[k];
    const std::size_t length = patch.extent[0];
    const Range rows = Range{0, patch.size() / length}.share(worker, workers);
    for (int field = 0; field < int(std::size(copy.fields)); ++field) {
      const auto& stride = copy.fields[field].stride;
      for (std::size_t row = rows.begin; row < rows.end;) {
        const Cell cell = cell_of_number(row * length, patch.extent);
        const auto count = std::min<std::size_t>(rows.end - row, patch.extent[1] - cell[1]);
        copy_rows(copy.in_field(field, patch, cell), copy.in_buffer(field, patch, row * length),
                  count, length, stride[1], stride[0]);
        row += count;
      }
    }
  }
}

template <class Exec, class Copy>
void run_face_copy(const Exec& exec, const char* label, const Copy& copy) {
  if constexpr (is_cpu<Exec>) {
    constexpr std::size_t least_cells = 4096;
    const int workers =
        workers_for(exec, copy.pieces * Copy::piece_cells * std::size(copy.fields), least_cells);
    for_each_worker(exec, label, workers,
                    [&](int worker) { copy_share_on_cpu(copy, worker, workers); });
  } else if constexpr (executor_for<Exec> == Executor::gpu) {
    launch_teams<Copy::lanes, 4>(exec, label, int(copy.pieces), FaceKernel<Copy>{copy});
  } else {
    for_each_index(exec, label, copy.pieces * Copy::lanes, copy);
  }
}

}  // namespace tilework::stencil::detail
