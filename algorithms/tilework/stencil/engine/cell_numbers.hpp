// Numbers the cells of a box row by row.
#pragma once

#include <tilework/parallel/engine/box.hpp>
#include <tilework/stencil/operator.hpp>

#include <cstddef>
#include <cstdint>

namespace tilework::stencil::detail {

template <class Integer>
KOKKOS_FORCEINLINE_FUNCTION Cell cell_of_number(Integer number, const Cell& extent) {
  const Integer row = number / Integer(extent[0]);
  const Integer plane = row / Integer(extent[1]);
  return {int(number - row * extent[0]), int(row - plane * extent[1]), int(plane)};
}

/// `cell_of_number` for many cells of one box, without divisions unless it is huge.
class CellNumbers {
 public:
  explicit CellNumbers(const Cell& extent)
      : extent_(extent),
        digits_({greater(extent[0], 1), greater(extent[1], 1), 1}),
        is_huge_(count() > INT32_MAX) {}

  std::size_t count() const { return Region{0, extent_}.size(); }

  KOKKOS_FORCEINLINE_FUNCTION Cell operator()(std::size_t number) const {
    if (is_huge_) return cell_of_number(number, extent_);
    const auto at = digits_(static_cast<std::uint32_t>(number));
    return {at.along[0], at.along[1], at.along[2]};
  }

 private:
  Cell extent_;
  parallel::Digits<3> digits_;
  int is_huge_;
};

inline Cell extents_of(const Region& region) {
  return {region.extent(0), region.extent(1), region.extent(2)};
}

}  // namespace tilework::stencil::detail
