// A stencil as the operator of a solver, which then needs no matrix.
#pragma once

#include <tilework/sparse/engine/system.hpp>
#include <tilework/stencil/apply.hpp>

#include <cstddef>
#include <string>
#include <tuple>
#include <type_traits>

namespace tilework {
namespace detail::crs {

/// A stencil's result, and its term of a dot product: with the stencil's own input, or with another
/// vector, whose cell then follows the window.
template <class Op, bool HasOther>
struct WithDotTerm : stencil::Shape<Op::radius, Op::is_star> {
  Op op;

  template <class Window, class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Window& u, const Rest&... rest) const {
    if constexpr (HasOther) {
      return with_factor(u, rest...);
    } else {
      return with_factor(u, u(0, 0, 0), rest...);
    }
  }

  template <class Window, class T, class... Coefficients>
  KOKKOS_FORCEINLINE_FUNCTION auto with_factor(const Window& u, T factor,
                                               const Coefficients&... more) const {
    const auto result = static_cast<T>(op(u, more...));
    return stencil::Values<T, 2>{result, factor * result};
  }
};

}  // namespace detail::crs

namespace sparse {

/// The operator that applies a linear stencil to a grid. Its rows are the cells in the order of
/// their memory, so b and x are vectors, or Views like `grid` itself.
///
/// The stencil's first argument is the window of x, and the others are those of `coefficients`. It
/// may have a member `diagonal()`: the weight of each cell in its own result, as a number or as a
/// View like the grid.
template <class Grid, class Op, class... Coefficients>
class StencilOperator {
  using Layout = typename Grid::array_layout;
  static_assert(detail::rank_of<Grid> == 3 && (std::is_same_v<Layout, Kokkos::LayoutLeft> ||
                                               std::is_same_v<Layout, Kokkos::LayoutRight>),
                "The grid of a StencilOperator is a View of rank 3 in LayoutLeft or LayoutRight.");

 public:
  using value_type = detail::value_of<Grid>;

  /// Takes only the extents, layout and type of `grid`. `Border::constant` means zeros outside.
  StencilOperator(const Grid& grid, const Op& op, stencil::PerAxis<stencil::Border> border,
                  const Coefficients&... coefficients)
      : extent_{grid.extent(0), grid.extent(1), grid.extent(2)},
        op_(op),
        options_{.border = border},
        coefficients_(coefficients...),
        diagonal_(detail::crs::diagonal_of(op_)) {}

  std::size_t size() const { return extent_[0] * extent_[1] * extent_[2]; }

  decltype(auto) diagonal() const {
    if constexpr (detail::ViewOfRank<decltype(diagonal_), 3>) {
      return flattened("the diagonal", diagonal_);
    } else {
      return (diagonal_);
    }
  }

  template <class Exec, class Vector>
  void apply(const Exec& exec, const Vector& x, const Vector& y) const {
    stencil::apply(exec, inputs(on_grid(x)), on_grid(y), op_, options_);
  }

  /// The same, and in its kernel x.y, or `other`.y if there is one, into a View of rank 0.
  template <class Exec, class Vector, class Result, class... Other>
  void apply_and_dot(const Exec& exec, const Vector& x, const Vector& y, const Result& dot,
                     const Other&... other) const {
    static_assert(sizeof...(Other) <= 1, "A dot product takes at most one other vector.");
    const detail::crs::WithDotTerm<Op, sizeof...(Other) == 1> op{{}, op_};
    stencil::reduce_into(exec, inputs(on_grid(x), stencil::centre(on_grid(other))...), on_grid(y),
                         op, Plus{}, dot, options_);
  }

  /// A View like the grid as a vector, which does not keep it alive.
  template <class View>
  auto flattened(const char* name, const View& view) const {
    constexpr const char* function = "sparse::StencilOperator";
    std::size_t stride = 1;
    for (int place = 0; place < 3; ++place) {
      const int axis = std::is_same_v<Layout, Kokkos::LayoutLeft> ? place : 2 - place;
      const std::string which = "axis " + std::to_string(axis) + " of " + name;
      detail::require_same_extent(function, {which.c_str(), view.extent(axis)},
                                  {"that of the grid", extent_[axis]});
      if (size() != 0 && extent_[axis] > 1 && view.stride(axis) != stride) {
        detail::refuse(function, which + " has stride " + std::to_string(view.stride(axis)) +
                                     ", not " + std::to_string(stride) +
                                     "; it must have the grid's layout, without gaps");
      }
      stride *= extent_[axis];
    }
    return Kokkos::View<typename View::value_type*, typename View::device_type>(view.data(),
                                                                                size());
  }

 private:
  template <class Vector>
  auto on_grid(const Vector& vector) const {
    detail::require_same_extent("sparse::StencilOperator", {"a vector", vector.size()},
                                {"the grid as a vector", size()});
    return Kokkos::View<value_type***, Layout, typename Vector::device_type>(
        vector.data(), extent_[0], extent_[1], extent_[2]);
  }

  template <class... First>
  auto inputs(const First&... first) const {
    return std::apply([&](const auto&... more) { return stencil::zip(first..., more...); },
                      coefficients_);
  }

  stencil::PerAxis<std::size_t> extent_;
  Op op_;
  stencil::Options options_;
  std::tuple<Coefficients...> coefficients_;
  detail::crs::DiagonalOf<Op> diagonal_;  // The stencil may have made it for this call.
};

}  // namespace sparse

namespace detail::crs {

template <class Exec, class Operator>
struct StencilSystem : OperatorSystem<Exec, Operator> {
  using OperatorSystem<Exec, Operator>::OperatorSystem;
  using Vector = Column<typename Operator::value_type, Exec>;
  static constexpr bool is_stencil = true;

  template <class... Other>
  void multiply_and_dot(const Vector& x, const Vector& y, double* dot,
                        const Other&... other) const {
    const Kokkos::View<double, typename Exec::device_type> place(dot);
    this->operator_.apply_and_dot(this->exec_, x, y, place, other...);
  }

  template <class View>
  auto flattened(const char* name, const View& view) const {
    return this->operator_.flattened(name, view);
  }
};

template <class Exec, class... Parts>
struct SystemFor<Exec, sparse::StencilOperator<Parts...>> {
  using type = StencilSystem<Exec, sparse::StencilOperator<Parts...>>;
};

}  // namespace detail::crs
}  // namespace tilework
