// The rows of an array, as a kernel holds them. A row of an array of rank 1 is one element.
#pragma once

#include <tilework/core/views.hpp>
#include <tilework/operands/concepts.hpp>
#include <tilework/operands/nodes.hpp>

#include <cstddef>
#include <type_traits>

namespace tilework {

/// One row of an array of rank 2, as a predicate gets it. It refers to the array's memory.
template <class T>
class RowView {
 public:
  RowView() = default;
  KOKKOS_FORCEINLINE_FUNCTION RowView(const T* first, std::size_t size, std::size_t stride)
      : first_(first), size_(size), stride_(stride) {}

  KOKKOS_FORCEINLINE_FUNCTION std::size_t size() const { return size_; }
  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](std::size_t column) const {
    return first_[column * stride_];
  }

  KOKKOS_FORCEINLINE_FUNCTION bool operator==(const RowView& other) const {
    bool is_equal = size_ == other.size_;
    for (std::size_t c = 0; is_equal && c < size_; ++c) is_equal = (*this)[c] == other[c];
    return is_equal;
  }

 private:
  const T* first_;
  std::size_t size_;
  std::size_t stride_;
};

namespace detail {

/// A View or container of rank 2.
template <class T>
concept OfRankTwo = (KokkosView<T> && is_plane<T>) ||
                    (Container<T> && is_plane<typename std::remove_cvref_t<T>::view_type>);

/// The width of rows whose type does not give it.
inline constexpr std::size_t any_width = 0;

template <class View>
constexpr std::size_t width_in_type() {
  using Data = typename View::data_type;
  if constexpr (rank_of<View> == 2 && std::is_array_v<Data>) {
    return std::extent_v<Data, std::rank_v<Data> - 1>;
  } else {
    return rank_of<View> == 1 ? 1 : any_width;
  }
}

template <class T, std::size_t Width>
struct ArrayRows {
  using Element = std::remove_const_t<T>;
  static constexpr std::size_t fixed_width = Width;
  static constexpr std::size_t element_bytes = sizeof(T);

  T* data;
  std::size_t size;
  std::size_t columns;
  std::size_t row_stride;
  std::size_t column_stride;

  KOKKOS_FORCEINLINE_FUNCTION std::size_t width() const {
    return Width == any_width ? columns : Width;
  }
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(std::size_t row, std::size_t column) const {
    return data[row * row_stride + column * column_stride];
  }
  KOKKOS_FORCEINLINE_FUNCTION RowView<Element> operator()(std::size_t row) const {
    return {data + row * row_stride, width(), column_stride};
  }

  std::size_t bytes() const { return size * width() * sizeof(T); }

  /// Whether the rows follow one another without gaps.
  bool is_packed() const { return row_stride == width() && (width() == 1 || column_stride == 1); }

  /// Packed rows of the same shape in `memory`.
  ArrayRows packed_in(void* memory) const {
    return {static_cast<T*>(memory), size, columns, columns, 1};
  }
};

/// A column as a node. A node is its own only column.
template <class T, std::size_t Width>
KOKKOS_FORCEINLINE_FUNCTION Array<T, true> column_of(const ArrayRows<T, Width>& rows,
                                                     std::size_t column) {
  return {rows.data + column * rows.column_stride, rows.size, rows.row_stride};
}

template <class Node>
KOKKOS_FORCEINLINE_FUNCTION Node column_of(const Node& node, std::size_t) {
  return node;
}

template <class Rows>
std::size_t width_of([[maybe_unused]] const Rows& rows) {
  if constexpr (requires { rows.width(); }) {
    return rows.width();
  } else {
    return 1;
  }
}

/// `T` is the View's element, perhaps const.
template <class T, class View>
ArrayRows<T, width_in_type<View>()> rows_of(const View& view) {
  static_assert(rank_of<View> == 1 || is_plane<View>, "This operand must have rank 1 or 2.");
  const std::size_t row_stride = view.stride(0);
  if constexpr (rank_of<View> == 1) {
    return {view.data(), view.extent(0), 1, row_stride, 1};
  } else {
    return {view.data(), view.extent(0), view.extent(1), row_stride, std::size_t(view.stride(1))};
  }
}

}  // namespace detail
}  // namespace tilework
