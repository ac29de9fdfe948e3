// Operators with rows and columns exchanged, so that LayoutLeft images are read along memory too.
#pragma once

#include <tilework/image/operator.hpp>

namespace tilework::image::detail {

template <class Window>
struct TransposedWindow {
  const Window& window;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(int dx, int dy) const { return window(dy, dx); }
  KOKKOS_FORCEINLINE_FUNCTION int column() const { return window.row(); }
  KOKKOS_FORCEINLINE_FUNCTION int row() const { return window.column(); }
};

template <class Op, class Base>
struct Transposed : Base {
  static constexpr bool per_channel = IsPerChannel<Op>;
  static constexpr bool packs_bytes = PacksBytes<Op>;
  static constexpr bool looks_up = LooksUp<Op>;
  static constexpr int shrink = shrink_of<Op>;

  Op op;

  template <class... Windows>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Windows&... windows) const {
    return op(TransposedWindow<Windows>{windows}...);
  }
};

template <class Op>
auto transposed(const Op& op) {
  if constexpr (is_symmetric<Op>) {
    return op;
  } else if constexpr (is_passes<Op>) {
    return passes(transposed(op.before), transposed(op.last));
  } else if constexpr (is_fold<Op>) {
    return Fold<decltype(op.rule), Op::is_line, !Op::is_downwards>{{op.radius_y, op.radius_x},
                                                                   op.rule};
  } else if constexpr (HasStaticRadii<Op>) {
    return Transposed<Op, Local<Op::radius_y, Op::radius_x>>{{}, op};
  } else {
    return Transposed<Op, RuntimeLocal>{{op.radius_y, op.radius_x}, op};
  }
}

}  // namespace tilework::image::detail
