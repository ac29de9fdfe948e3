// The CPU executor: each thread takes a band of the result through rings of rows.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/image/engine/cpu/rings.hpp>
#include <tilework/image/engine/cpu/sliding_fold.hpp>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

// Work is counted in bytes read and written. Waking some threads costs as much as waking all, so
// it takes more work to start a second one than each further one.
inline constexpr std::size_t cpu_least_shared_work = std::size_t{1} << 17;
inline constexpr std::size_t cpu_work_each = std::size_t{1} << 14;
inline constexpr std::size_t cpu_work_to_start_row = 256;

inline constexpr int cpu_fold_row_bytes = 4096;

template <class Node>
constexpr std::size_t source_bytes_per_pixel() {
  if constexpr (is_stage<Node>) {
    return source_bytes_per_pixel<typename Node::First>() * Node::shrink * Node::shrink;
  } else {
    return sizeof(typename Node::Scalar) * Node::channels;
  }
}

/// The columns of a strip. A fold has many rows in use, which should stay in the nearest caches.
template <class Node>
int strip_columns(const Node& stage) {
  if constexpr (is_fold<typename Node::Op>) {
    constexpr int fitting = cpu_fold_row_bytes / sizeof(typename Node::Op::Total) / Node::channels;
    return greater(fitting, 4 * stage.op.radius_x);
  } else {
    return cpu_strip_pixels;
  }
}

/// The maker of the rows of a chain's last stage.
template <class Stored, class Node>
auto result_rows(const Node& stage, Columns columns) {
  if constexpr (IsIdempotentFold<typename Node::Op>) {
    return SlidingFold<Stored, Node>(stage, columns);
  } else {
    return stage_rows<Stored>(stage, columns);
  }
}

/// Writes `part` of a sink's region, with rows of `Channels` channels from `make(y, out, next)`.
template <int Channels, class T, class Output, class Make>
void write_rows(const Output& sink, const Rect& part, const Make& make) {
  if constexpr (std::is_same_v<Output, Sink<T>>) {
    if (const auto& target = sink.targets.head; target.is_packed()) {
      for (int y = part.row; y < part.row + part.rows; ++y) {
        make(sink.region.row + y, &target.at(part.column, y), next_row(target, part.column, y + 1));
      }
      return;
    }
  }
  RowSlots slot(1, sizeof(T) * Channels * part.columns);
  auto* buffer = static_cast<T*>(slot.at(0));
  for (int y = part.row; y < part.row + part.rows; ++y) {
    make(sink.region.row + y, buffer, NextRow{});
    sink.for_each_channel([&](const auto& target, int c, int from) {
      auto* out = &target.at(part.column, y, c);
      const std::int64_t stride = target.column_stride;
      for (int x = 0, count = part.columns; x < count; ++x) {
        put(out[x * stride], buffer[x * Channels + from]);
      }
    });
  }
}

template <class Node, class Output>
TILEWORK_NO_INLINE void run_cpu_part(const Node& stage, const Output& sink, const Rect& part) {
  using T = typename Output::template Held<Node>;
  auto rows = result_rows<T>(stage, {sink.region.column + part.column, part.columns});
  write_rows<Node::channels, T>(
      sink, part, [&](int y, T* out, const NextRow& next) { rows.make(y, out, next); });
}

/// Calls `body(part)` for the rectangles that make up a `columns` by `rows` result, in parallel.
template <class Exec, class Body>
void for_each_part(const Exec& exec, const char* label, int columns, int rows, int widest,
                   std::size_t work, const Body& body) {
  work += rows * cpu_work_to_start_row;
  const int workers = work < cpu_least_shared_work ? 1 : workers_for(exec, work, cpu_work_each);
  const Range all_rows{0, std::size_t(rows)};
  const Range all_strips{0, std::size_t(divide_up(columns, widest))};
  // Workers share the rows, or the strips where there are more of those.
  const bool shares_rows = all_rows.end >= all_strips.end;
  for_each_share(exec, label, workers, shares_rows ? rows : all_strips.end, [&](Range own) {
    const Range down = shares_rows ? own : all_rows;
    const Range strips = shares_rows ? all_strips : own;
    for (std::size_t strip = strips.begin; strip < strips.end; ++strip) {
      const Range across = Range{0, std::size_t(columns)}.share(strip, all_strips.end);
      body(Rect{int(across.begin), int(down.begin), int(across.size()), int(down.size())});
    }
  });
}

/// `copy_region` a row at a time.
template <class Exec, class Input, class Output>
void copy_on_cpu(const Exec& exec, const Input& input, const Output& sink) {
  using T = typename Input::Scalar;
  const Rect& region = sink.region;
  const std::size_t bytes = 2 * sizeof(T) * Input::channels * region.columns * region.rows;
  const auto copy_part = [&](const Rect& part) {
    write_rows<Input::channels, T>(sink, part, [&](int y, T* out, const NextRow&) {
      pack_row(input, y, {region.column + part.column, part.columns}, out);
    });
  };
  for_each_part(exec, "tilework::image::copy", region.columns, region.rows, cpu_strip_pixels, bytes,
                copy_part);
}

/// Makes one row of a narrow image that has no gaps, since each row has a fixed cost.
template <class Op, class Input, class T>
void join_narrow_rows(Stage<Op, Input>& stage, Sink<T>& sink) {
  auto& in = stage.inputs.head;
  auto& out = sink.targets.head;
  const auto may_join = [](const auto& image) {
    return image.is_packed() && image.has_rows_to_join() && image.pixels() <= most_extent;
  };
  if (in.pixels() == 0 || in.pixels() != out.pixels() || !may_join(in) || !may_join(out)) return;
  stage.width = sink.region.columns = static_cast<int>(in.pixels());
  stage.height = sink.region.rows = 1;
  in.join_rows(stage.width);
  out.join_rows(stage.width);
}

template <class Exec, class Node, class Output>
void run_cpu(const Exec& exec, Node stage, Output sink) {
  if constexpr (IgnoresPlace<typename Node::Op> && !is_stage<typename Node::First> &&
                Output::is_single) {
    join_narrow_rows(stage, sink);
  }
  const std::size_t bytes = std::size_t(sink.region.columns) * sink.region.rows *
                            (source_bytes_per_pixel<Node>() +
                             sizeof(typename Output::template Held<Node>) * Node::channels);
  for_each_part(exec, "tilework::image::rows", sink.region.columns, sink.region.rows,
                strip_columns(stage), bytes * greater(1, +stage.op.radius_x),
                [&](const Rect& part) { run_cpu_part(stage, sink, part); });
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
