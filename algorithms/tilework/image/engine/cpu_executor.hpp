// The CPU executor: each thread takes a band of the result through rings of rows.
#pragma once

#include <tilework/core/launch.hpp>
#include <tilework/image/engine/cpu_rings.hpp>
#include <tilework/image/engine/cpu_sliding_fold.hpp>

namespace tilework::image::detail {

/// The least that is worth another thread, in bytes read and written.
inline constexpr std::size_t cpu_bytes_each = std::size_t{1} << 16;

inline constexpr int cpu_fold_row_bytes = 4096;

/// Whether a result goes past the cache, which could not hold it and its input anyway.
inline bool should_stream(std::size_t bytes) { return bytes > cpu::cache_bytes(); }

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
void write_rows(const Output& sink, const Rect& part, bool is_streamed, const Make& make) {
  const std::size_t row_bytes = sizeof(T) * Channels * part.columns;
  RowSlots slot(1, row_bytes);
  auto* buffer = static_cast<T*>(slot.at(0));
  for (int y = part.row; y < part.row + part.rows; ++y) {
    T* packed = nullptr;
    if constexpr (Output::is_single) {
      if (sink.targets.head.is_packed()) packed = &sink.targets.head.at(part.column, y);
    }
    if (packed != nullptr && !is_streamed) {
      make(sink.region.row + y, packed, upcoming_row(sink.targets.head, part.column, y + 1));
      continue;
    }
    make(sink.region.row + y, buffer, Upcoming{});
    if (packed == nullptr) {
      sink.for_each_channel([&](const auto& target, int c, int from) {
        auto* out = &target.at(part.column, y, c);
        const std::int64_t stride = target.column_stride;
        for (int x = 0, count = part.columns; x < count; ++x) {
          put(out[x * stride], buffer[x * Channels + from]);
        }
      });
    } else {
      cpu::stream_bytes(packed, buffer, row_bytes);
    }
  }
  if (is_streamed) cpu::finish_streaming();
}

template <class Node, class Output>
__attribute__((noinline)) void run_cpu_part(const Node& stage, const Output& sink, const Rect& part,
                                            bool is_streamed) {
  using T = typename Output::template Held<Node>;
  auto rows = result_rows<T>(stage, {sink.region.column + part.column, part.columns});
  write_rows<Node::channels, T>(sink, part, is_streamed, [&](int y, T* out, const Upcoming& next) {
    rows.make(y, out, next);
  });
}

/// Calls `body(part)` for the rectangles that make up a `columns` by `rows` result, in parallel.
template <class Exec, class Body>
void for_each_part(const Exec& exec, const char* label, int columns, int rows, int widest,
                   std::size_t bytes, const Body& body) {
  using Space = typename Exec::execution_space;
  const int workers = workers_for<Space>(exec, bytes, cpu_bytes_each);
  const std::int64_t strips = divide_up(columns, widest);
  // Workers share the rows, or the strips where there are more of those.
  const bool shares_rows = rows >= strips;
  for_each_worker<Space>(exec, label, workers, [&](std::int64_t worker) {
    const int top = shares_rows ? rows * worker / workers : 0;
    const int bottom = shares_rows ? rows * (worker + 1) / workers : rows;
    const std::int64_t end = shares_rows ? strips : strips * (worker + 1) / workers;
    for (auto i = shares_rows ? 0 : strips * worker / workers; i < end && top < bottom; ++i) {
      const int left = columns * i / strips;
      body(Rect{left, top, static_cast<int>(columns * (i + 1) / strips) - left, bottom - top});
    }
  });
}

template <class Exec, class Node, class Output>
void run_cpu(const Exec& exec, const Node& stage, const Output& sink) {
  const std::size_t bytes = std::size_t(sink.region.columns) * sink.region.rows *
                            (source_bytes_per_pixel<Node>() +
                             sizeof(typename Output::template Held<Node>) * Node::channels);
  for_each_part(exec, "tilework::image::rows", sink.region.columns, sink.region.rows,
                strip_columns(stage), bytes,
                [&](const Rect& part) { run_cpu_part(stage, sink, part, should_stream(bytes)); });
}

}  // namespace tilework::image::detail
