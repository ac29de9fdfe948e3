// Small handles that own nothing, for kernels to capture. A pitch is always in bytes.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <type_traits>

namespace tilework {

/// A pointer and a size.
template <class T>
struct Span {
  T* data = nullptr;
  std::size_t size = 0;

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](std::size_t index) const { return data[index]; }
};

/// A pointer and a pitch, which need not be a multiple of sizeof(T).
template <class T>
struct PitchedPointer {
  T* data = nullptr;
  std::size_t pitch = 0;

  KOKKOS_FORCEINLINE_FUNCTION T* row(std::size_t index) const {
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    return reinterpret_cast<T*>(reinterpret_cast<Byte*>(data) + index * pitch);
  }

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(std::size_t row_index, std::size_t column) const {
    return row(row_index)[column];
  }
};

/// A pointer, a pitch and the extents.
template <class T>
struct Span2D : PitchedPointer<T> {
  std::size_t rows = 0;
  std::size_t columns = 0;
};

}  // namespace tilework
