// The GPU executor: a team takes one tile of the result through every stage, in shared memory.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/image/engine/gpu/pixels.hpp>
#include <tilework/image/engine/gpu/plan.hpp>
#include <tilework/image/engine/gpu/tile_border.hpp>
#include <tilework/image/engine/gpu/tile_load.hpp>
#include <tilework/image/engine/gpu/tile_store.hpp>

namespace tilework::image::detail {

/// A window on a tile, for radii too large for registers.
template <class T, int Values, int Elements>
struct SharedWindow {
  const unsigned char* centre;
  int pitch;
  int x;
  int y;
  int width;
  int height;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(int dx, int dy) const {
    return gather<Values>(reinterpret_cast<const T*>(centre + dy * pitch) + dx * Elements * Values,
                          1);
  }
  KOKKOS_FORCEINLINE_FUNCTION int column() const { return wrapped(x, width); }
  KOKKOS_FORCEINLINE_FUNCTION int row() const { return wrapped(y, height); }
};

/// Stores the result at the centre of `windows`. A fold takes `Rows` rows through each tap.
template <class T, int Rows, class Op, class... Windows>
KOKKOS_FORCEINLINE_FUNCTION void compute_column(const Op& op, unsigned char* to,
                                                [[maybe_unused]] std::int64_t pitch,
                                                const Windows&... windows) {
  if constexpr (is_fold<Op>) {
    typename Op::Total totals[Rows];
    TILEWORK_UNROLL
    for (auto& total : totals) total = op.rule.start();
    op.for_each_tap([&](int dx, int dy, int tap) {
      TILEWORK_UNROLL
      for (int k = 0; k < Rows; ++k)
        totals[k] = op.rule.add(totals[k], windows(dx, dy + k)..., tap);
    });
    TILEWORK_UNROLL
    for (int k = 0; k < Rows; ++k) {
      scatter(reinterpret_cast<T*>(to + k * pitch), 1, op.rule.finish(totals[k]));
    }
  } else {
    scatter(reinterpret_cast<T*>(to), 1, op(windows...));
  }
}

/// The two areas of shared memory that the stages of a chain take turns in.
struct Areas {
  unsigned char* near;
  unsigned char* far;
};

template <class Plan, class T, class Team, class Op, class... Inputs, std::size_t... Index>
KOKKOS_FORCEINLINE_FUNCTION void compute_tile(const Team& team, const Stage<Op, Inputs...>& stage,
                                              const Rect& rect, Areas areas, unsigned char* to,
                                              std::int64_t pitch, std::index_sequence<Index...>);

template <class Node>
using TileOf = Tile<typename Node::Scalar, Node::channels>;

/// Starts to put `rect` of an image or a stage into `areas.near`, and moves that past it. Returns
/// where its first pixel lies.
template <class Plan, class Team, class Node>
KOKKOS_FORCEINLINE_FUNCTION unsigned char* start_tile(const Team& team, const Node& node,
                                                      const Boundary& boundary, const Rect& rect,
                                                      Areas& areas) {
  using T = typename Node::Scalar;
  TileOf<Node> tile{areas.near, Plan::pitch, rect};
  if constexpr (is_stage<Node>) {
    compute_tile<Plan, T>(team, node, rect, areas, tile.first, tile.pitch, input_indices(node));
  } else {
    const int lead =
        Plan::has_static_lead ? Plan::lead : rect.column * Plan::pixel_bytes & (sector_bytes - 1);
    tile.first += lead;
    if (node.is_packed()) {
      load_tile<Plan::pitch / chunk_bytes, Plan::rows>(team, node, boundary.border, tile,
                                                       unsigned(lead) % chunk_bytes);
    } else {
      load_strided_tile(team, node, tile);
    }
  }
  areas.near += Plan::own_bytes;
  return tile.first;
}

/// How a block reads an input of the stage that `Plan` is for.
template <class Plan, class Input>
struct BlockInput {
  using Shape = typename Plan::Shape;
  using Node = typename Plan::Node;
  static constexpr int values = seen_channels<typename Node::Op, Input>;
  static constexpr int element_bytes = sizeof(typename Input::Scalar) * values;
  static constexpr int alignment =
      std::gcd(chunk_bytes, Shape::columns* Node::shrink* element_bytes);
  using Format =
      InputFormat<typename Input::Scalar, values, Plan::template Of<Input>::lead % alignment,
                  alignment, Shape::is_paired>;
  using Window = SharedWindow<typename Input::Scalar, values, Node::elements>;
};

/// Writes `rect` of a stage, rounded up to whole blocks, from `to` on.
template <class Plan, class T, class Team, class Op, class... Inputs, std::size_t... Index>
KOKKOS_FORCEINLINE_FUNCTION void compute_tile(const Team& team, const Stage<Op, Inputs...>& stage,
                                              const Rect& rect, Areas areas, unsigned char* to,
                                              std::int64_t pitch, std::index_sequence<Index...>) {
  using Node = Stage<Op, Inputs...>;
  using Shape = typename Plan::Shape;
  constexpr int elements = Node::elements;
  constexpr int shrink = Node::shrink;
  const int rows = round_up(rect.rows, Shape::rows);
  const Rect needed =
      stage.needs({rect.column, rect.row, covered_columns<Shape>(rect.columns), rows});
  const auto& input = stage.inputs.head;

  Areas below{areas.far, areas.near};
  unsigned char* const firsts[] = {start_tile<typename Plan::template Of<Inputs>>(
      team, item<Index>(stage.inputs), stage.boundary, needed, below)...};
  constexpr int pitches[] = {Plan::template Of<Inputs>::pitch...};
  finish_copies_to_shared();
  team.barrier();
  (set_border(team, item<Index>(stage.inputs), stage.boundary,
              TileOf<Inputs>{firsts[Index], pitches[Index], needed}),
   ...);

  const Lanes<Plan::blocks_across> lanes{unsigned(rect.columns * elements + Shape::columns - 1) /
                                         Shape::columns};
  TILEWORK_NO_UNROLL
  for (unsigned n = team.rank; n < lanes.count() * (unsigned(rows) / Shape::rows);
       n += Team::size) {
    const int i = (n - lanes.row_of(n) * lanes.count()) * Shape::columns;
    const int j = lanes.row_of(n) * Shape::rows;
    if (i >= rect.columns * elements) continue;
    unsigned char* out = to + j * pitch + i * Shape::out_bytes;
    const int y = (rect.row + j) * shrink;
    if constexpr (Shape::in_registers) {
      using Block =
          typename BlockOf<Op, elements, Shape::is_paired ? pair_distance : Shape::columns,
                           Shape::rows, typename BlockInput<Plan, Inputs>::Format...>::type;
      const BlockPlace<sizeof...(Inputs)> place{
          {firsts[Index] +
           shrink * (j * pitches[Index] + i * BlockInput<Plan, Inputs>::element_bytes)...},
          {pitches[Index]...},
          i,
          rect.column * shrink,
          y,
          input.width,
          input.height};
      compute_block<Block, T, Shape::rows>(stage.op, place, out, pitch);
    } else {
      const int centre = (i / elements * shrink + stage.op.radius_x) * elements + i % elements;
      compute_column<T, Shape::rows>(
          stage.op, out, pitch,
          typename BlockInput<Plan, Inputs>::Window{
              firsts[Index] + (j * shrink + stage.op.radius_y) * pitches[Index] +
                  centre * BlockInput<Plan, Inputs>::element_bytes,
              pitches[Index], (rect.column + i / elements) * shrink, y, input.width,
              input.height}...);
    }
  }
}

template <class Chain, class Node, class Output>
struct TileKernel {
  using T = typename Output::template Held<Node>;
  using Plan = typename Chain::Root;
  using Shape = typename Plan::Shape;
  static constexpr bool starts_early = true;

  struct alignas(sector_bytes) Memory {
    unsigned char near[Plan::near_bytes];
    unsigned char far[Plan::far_bytes];
  };

  Node stage;
  Output sink;
  unsigned tiles_across;
  int tile_rows;
  /// Whether whole blocks can go from registers to the target.
  bool is_aligned;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int left = team.index % tiles_across * Chain::columns;
    const int top = team.index / tiles_across * tile_rows;
    const Rect rect{sink.region.column + left, sink.region.row + top,
                    lesser(sink.region.columns - left, int{Chain::columns}),
                    lesser(sink.region.rows - top, tile_rows)};
    auto& memory = team.template shared<Memory>();
    const auto& target = sink.targets.head;
    const bool is_direct = is_aligned && rect.columns * Node::elements % Shape::columns == 0 &&
                           rect.rows % Shape::rows == 0;
    compute_tile<Plan, T>(
        team, stage, rect, {memory.near, memory.far},
        is_direct ? reinterpret_cast<unsigned char*>(&target.at(left, top)) : memory.near,
        is_direct ? target.row_stride * std::int64_t{sizeof(T)} : Plan::pitch,
        input_indices(stage));
    if (is_direct) return;
    team.barrier();
    store_tile<Chain::columns>(team, Tile<T, Node::channels>{memory.near, Plan::pitch, rect}, sink);
  }
};

/// Whether every run-time radius of a chain is at most `room`.
template <class Node>
bool has_room(const Node& node, int room) {
  if constexpr (is_all_static<Node>) {
    return true;
  } else {
    return (HasStaticRadii<typename Node::Op> ||
            greater(node.op.radius_x, node.op.radius_y) <= room) &&
           has_room(node.inputs.head, room);
  }
}

/// Queues a chain as one kernel, or calls `otherwise` if its tiles would not fit in shared memory.
template <class Exec, class Node, class Output, class Otherwise>
void run_gpu(const Exec& exec, const Node& stage, const Output& sink, const Otherwise& otherwise) {
  using T = typename Output::template Held<Node>;
  using Chain = decltype(ChainPlan<family_of<Exec>, Node, T>::chosen());
  if constexpr (!Chain::fits || !Chain::is_static) {
    if (!Chain::fits || !has_room(stage, Chain::room)) return otherwise(stage);
  }
  if constexpr (Chain::fits) {
    using Kernel = TileKernel<Chain, Node, Output>;
    if constexpr (Kernel::Shape::in_registers && !is_stage<typename Node::First> &&
                  Output::is_single) {
      if constexpr (reads_of_column<Node>(1) <= most_reads_of_pixel<Exec>) {
        if (run_gpu_pixels(exec, stage, sink)) return;
      }
    }
    const auto& target = sink.targets.head;
    const bool aligned = Output::is_single && target.is_packed() &&
                         is_aligned(target.data, chunk_bytes) &&
                         target.row_stride * sizeof(T) % chunk_bytes == 0;
    const int across = divide_up(sink.region.columns, Chain::columns);
    constexpr int threads = Kernel::Shape::in_registers ? block_team_threads : window_team_threads;
    // Shorter tiles spread a small image over the GPU, and leave each thread less to do in turn.
    const int wanted = least_tiles_each * gpu_properties(exec).multiprocessors;
    const auto tiles = [&](int rows) { return across * divide_up(sink.region.rows, rows); };
    int rows = Chain::rows;
    constexpr int least = greater(least_tile_rows, int{Kernel::Shape::rows});
    while (rows > least && tiles(rows) < wanted) rows /= 2;
    launch_teams<threads, resident_threads / threads>(
        exec, "tilework::image::tiles", tiles(rows),
        Kernel{stage, sink, static_cast<unsigned>(across), rows, aligned});
  }
}

}  // namespace tilework::image::detail
