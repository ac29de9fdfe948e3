// Operators whose rows a CPU may have instructions for.
#pragma once

#include <tilework/hardware/byte_rows.hpp>
#include <tilework/image/engine/cpu/row_window.hpp>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::image::detail {

/// Computes the row and returns true, if there are such instructions.
template <class Format, class Pass, class In, class... Others>
bool try_byte_row([[maybe_unused]] const Pass& pass, [[maybe_unused]] typename Format::Scalar* out,
                  int pixels, [[maybe_unused]] const RowWindow<In>& in, const Others&...) {
  using T = typename Format::Scalar;
  constexpr bool keeps_type = cpu::has_byte_rows && std::is_same_v<Format, RowFormat<T, 1, 1>> &&
                              std::is_same_v<In, RowFormat<T, In::values, 1>>;
  constexpr bool maps_bytes = keeps_type && std::is_same_v<T, std::uint8_t>;
  constexpr bool maps_in_floats =
      keeps_type && (std::is_same_v<T, std::uint16_t> || std::is_same_v<T, float>);
  if (pixels < cpu::least_byte_row) return false;
  if constexpr (maps_bytes && is_weighted_mean<Pass> && In::values >= 3) {
    cpu::weigh_row(typename Pass::Weights{}, std::integral_constant<int, In::values>{},
                   in.address(0, 0), out, pixels);
    return true;
  } else if constexpr (maps_in_floats && is_weighted_mean<Pass> && In::values >= 3) {
    constexpr float weights[3] = {Pass::red, Pass::green, Pass::blue};
    cpu::weigh_row(weights, std::integral_constant<int, In::values>{}, in.address(0, 0), out,
                   pixels);
    return true;
  } else if constexpr (maps_bytes && is_table_look_up<Pass>) {
    cpu::look_up_row(pass.table.data, in.address(0, 0), out, pixels);
    return true;
  } else {
    return false;
  }
}

}  // namespace tilework::image::detail
TILEWORK_END_CPU_CODE
