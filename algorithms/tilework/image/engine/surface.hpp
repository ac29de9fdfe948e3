// An image as the executors see it, whatever View or container it came from.
#pragma once

#include <tilework/core/errors.hpp>
#include <tilework/core/views.hpp>
#include <tilework/image/border.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace tilework::image::detail {

/// Most rows, and most columns: the byte offsets within a row then fit an `int`.
inline constexpr std::size_t most_extent = std::size_t{1} << 25;

/// Stands for a number of channels that is known only at run time.
inline constexpr int any_channels = 0;

/// Strides count elements.
template <class T, int Channels>
struct Surface {
  using Scalar = std::remove_const_t<T>;
  static constexpr int channels = Channels;

  T* data;
  std::int64_t row_stride;
  std::int64_t column_stride;
  std::int64_t channel_stride;
  int width;
  int height;
  int channel_count;

  KOKKOS_FORCEINLINE_FUNCTION T* row(int y) const { return data + y * row_stride; }

  KOKKOS_FORCEINLINE_FUNCTION T& at(int x, int y, int c = 0) const {
    return row(y)[x * column_stride + c * channel_stride];
  }

  /// Channel `c` of any position, inside or outside.
  KOKKOS_FORCEINLINE_FUNCTION Scalar at(int x, int y, int c, Border border, Scalar outside) const {
    x = border_index(x, width, border);
    y = border_index(y, height, border);
    return (x | y) < 0 ? outside : at(x, y, c);
  }

  /// Whether each row is one run of interleaved channels.
  KOKKOS_FORCEINLINE_FUNCTION bool is_packed() const {
    return column_stride == channel_count && channel_stride == 1;
  }

  template <class Other, int OtherChannels>
  KOKKOS_FORCEINLINE_FUNCTION Surface<Other, OtherChannels> as() const {
    return {data, row_stride, column_stride, channel_stride, width, height, channel_count};
  }

  Surface<const T, Channels> readable() const { return as<const T, Channels>(); }

  KOKKOS_FORCEINLINE_FUNCTION Surface transposed() const {
    return {data, column_stride, row_stride, channel_stride, height, width, channel_count};
  }

  std::size_t pixels() const { return std::size_t(width) * height; }

  /// Whether the rows are so short that the fixed cost of each counts, and each goes on where the
  /// one above it ends.
  bool has_rows_to_join() const { return width < 512 && row_stride == width * column_stride; }

  /// The pixels of such an image in rows of another length. The last may reach beyond them.
  void join_rows(int length) {
    height = int((pixels() + length - 1) / length);
    width = length;
    row_stride = length * column_stride;
  }

  Footprint footprint() const {
    return footprint_at(data)
        .repeated(height, row_stride * sizeof(T))
        .repeated(width, column_stride * sizeof(T))
        .repeated(channel_count, channel_stride * sizeof(T));
  }
};

/// Whether the pixels of a column lie closer together than those of a row.
template <class Image>
KOKKOS_FORCEINLINE_FUNCTION bool runs_down_columns(const Image& image) {
  return image.row_stride < image.column_stride;
}

template <class View>
inline constexpr int static_channels =
    rank_of<View> == 2 ? 1 : static_cast<int>(std::extent_v<typename View::data_type>);

/// Describes a View of (row, column) or (row, column, channel).
template <class T, class View>
KOKKOS_INLINE_FUNCTION Surface<T, static_channels<View>> describe(const View& view) {
  static_assert(rank_of<View> == 2 || rank_of<View> == 3,
                "An image is a View of (row, column) or of (row, column, channel).");
  static_assert(std::is_arithmetic_v<value_of<View>>, "The elements of an image are numbers.");
  const int count = rank_of<View> == 3 ? view.extent_int(2) : 1;
  std::int64_t channel_stride = 1;
  if constexpr (rank_of<View> == 3) channel_stride = count == 1 ? 1 : view.stride(2);
  return {view.data(),
          static_cast<std::int64_t>(view.stride(0)),
          static_cast<std::int64_t>(view.stride(1)),
          channel_stride,
          static_cast<int>(view.extent(1)),
          static_cast<int>(view.extent(0)),
          count};
}

template <class Count>
std::string size_text(Count rows, Count columns) {
  return std::to_string(rows) + " rows and " + std::to_string(columns) + " columns";
}

inline void require_within_limit(const char* function, std::size_t rows, std::size_t columns) {
  if (rows <= most_extent && columns <= most_extent) return;
  refuse(function, "an image has " + size_text(rows, columns) + ", but the limit is " +
                       std::to_string(most_extent) + " of each");
}

template <class View>
auto input_surface(const char* function, const View& view) {
  require_within_limit(function, view.extent(0), view.extent(1));
  return describe<const value_of<View>>(view);
}

template <class View>
auto output_surface(const char* function, const View& view) {
  require_within_limit(function, view.extent(0), view.extent(1));
  return describe<value_of<View>>(view).template as<value_of<View>, any_channels>();
}

/// An image in the room that `memory` gives.
template <class T, int Channels, class Memory>
Surface<T, Channels> temporary(Memory& memory, int width, int height) {
  constexpr std::int64_t alignment = 16;
  const std::int64_t pitch =
      (std::int64_t{width} * Channels + alignment - 1) / alignment * alignment;
  return {memory.template take<T>(pitch * height), pitch, Channels, 1, width, height, Channels};
}

/// Room for the images between kernels. Each kernel reads one and writes the next, so two suffice.
template <class Memory>
class TakingTurns {
 public:
  explicit TakingTurns(Memory& memory) : memory_(memory) {}

  template <class T>
  T* take(std::size_t count) {
    std::swap(latest_, other_);
    const std::size_t bytes = count * sizeof(T);
    if (latest_.size() < bytes) latest_ = {memory_.template take<std::byte>(bytes), bytes};
    return reinterpret_cast<T*>(latest_.data());
  }

 private:
  Memory& memory_;
  std::span<std::byte> latest_;
  std::span<std::byte> other_;
};

}  // namespace tilework::image::detail
