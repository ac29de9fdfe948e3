// What every method works with: the system, its preconditioner, three vectors and a control.
#pragma once

#include <tilework/sparse/engine/control.hpp>
#include <tilework/sparse/engine/system.hpp>
#include <tilework/sparse/outcome.hpp>

#include <tuple>
#include <type_traits>

namespace tilework::detail::crs {

/// A row without an entry on the diagonal is left as it is.
struct InverseOrOne {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(T entry) const {
    return 1 / (entry == 0 ? 1 : entry);
  }
};

/// The dot product that follows a product with A. A state only stores it, as `State::along`, since
/// a stencil writes it there itself.
struct Along {
  double value;
};

template <class Exec, class A, class M, class State>
struct Workspace : Control<Exec, typename SystemFor<Exec, A>::type, State> {
  using System = typename SystemFor<Exec, A>::type;
  using Value = typename System::Value;
  using Vector = typename System::Vector;
  static constexpr bool has_preconditioner = !std::is_same_v<M, sparse::Jacobi>;
  static_assert(std::is_same_v<Value, float> || std::is_same_v<Value, double>,
                "The solver works in float or double.");
  static_assert(
      !has_preconditioner ||
          requires(const M& m, const Exec& on, const Vector& v) { m.apply(on, v, v); },
      "A preconditioner has a const member apply(exec, r, z) for two Views of A's elements.");

  M preconditioner;
  Vector r = this->column();
  Vector p = this->column();
  Vector q = this->column();
  typename System::Diagonal inverse_diagonal{};

  Workspace(const Exec& on, const char* name, const A& a, const M& m)
      : Control<Exec, System, State>({on, name, System(on, Call(on, name).name(), a)}),
        preconditioner(m) {}

  /// Takes the diagonal from q.
  void invert_diagonal() {
    if constexpr (Number<typename System::Diagonal>) {
      inverse_diagonal = InverseOrOne{}(this->system.constant_diagonal());
    } else {
      inverse_diagonal = this->column();
      this->evaluate(tilework::assign(inverse_diagonal, tilework::transformed(q, InverseOrOne{})));
    }
  }

  /// The expression `vector` divided by the diagonal.
  template <class V>
  auto scaled(V&& vector) const {
    return inverse_diagonal * std::forward<V>(vector);
  }

  double total(double own) const {
    this->system.sum_across_ranks({&own, 1});
    return own;
  }

  /// Makes q = A p, and gives the state its dot product with p, or with the one `others`.
  template <class... Others>
  void multiply_along(const Others&... others) {
    if constexpr (StencilLike<System>) {
      this->system.multiply_and_dot(p, q, this->address_of(&State::along), others...);
    } else {
      const Vector& other = std::get<sizeof...(Others)>(std::tie(p, others...));
      this->system.multiply(p, q, [&](const auto&... product) {
        this->template sum<Along>(std::tuple(other * q), product...);
      });
    }
  }
};

}  // namespace tilework::detail::crs
