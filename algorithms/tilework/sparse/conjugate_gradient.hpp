// Conjugate gradients with Jacobi preconditioning, in three kernels and one fence an iteration.
#pragma once

#include <tilework/sparse/outcome.hpp>
#include <tilework/sparse/systems.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <tuple>

namespace tilework::sparse {

/// Solves A x = b for a symmetric, positive definite A and any number of right-hand sides.
///
/// `A` is a Kokkos Kernels CrsMatrix, or an operator, which is copied and has the const members
/// - `value_type`, `size()`, and `apply(exec, x, y)`, which queues y = A x on two Views;
/// - optionally `diagonal()`, a vector or an expression; without it there is no preconditioning;
/// - optionally `sum_across_ranks(std::span<double>)`, which replaces each value by its sum over
///   all ranks. `size()` then counts this rank's rows, and every rank makes the same calls.
template <class Exec, class A>
class ConjugateGradient {
  using System = typename detail::crs::SystemFor<Exec, A>::type;
  using T = typename System::Value;
  using Column = typename System::Vector;
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                "The solver works in float or double.");

 public:
  /// Allocates four vectors, and examines `a`, whose values must not change afterwards. Fences.
  /// Throws std::invalid_argument if it is not square; `solve` reports any other fault.
  ConjugateGradient(const Exec& exec, const A& a)
      : exec_(exec), system_(exec, a), unknowns_(total(system_.size())) {
    if (const auto cause = system_.find_asymmetry(r_, p_, q_); !cause.empty()) {
      refusal_ = {Outcome::not_symmetric, "the matrix is not symmetric: " + cause};
    } else if constexpr (System::has_diagonal) {
      invert_diagonal();
    }
    refusal_.residual = std::numeric_limits<double>::quiet_NaN();
  }

  /// Improves `x`, which holds the first guess. Fences. It claims convergence only on the residual
  /// b - A x as computed from the final x.
  template <class B, class X>
  [[nodiscard]] SolveResult solve(const B& b, X&& x, const SolveOptions& options = {}) {
    detail::require_same_extent(function, {"the matrix", system_.size()}, {"b", b.size()});
    detail::require_same_extent(function, {"the matrix", system_.size()}, {"x", x.size()});
    const double tolerance = options.tolerance.value_or(std::is_same_v<T, float> ? 1e-4 : 1e-8);
    if (!(tolerance >= 0)) detail::refuse(function, "the tolerance must not be negative or NaN");
    const auto& right = detail::read_view(exec_, b);
    const auto& solution = detail::update_view(exec_, x);
    if (detail::elements_of(right).meets(detail::elements_of(solution))) {
      detail::refuse(function, "b and x overlap");
    }
    if (!refusal_.converged()) return refusal_;
    const auto limit = options.max_iterations.value_or(static_cast<std::size_t>(10 * unknowns_));
    return restart_until_done(right, solution, {tolerance, limit, options.progress});
  }

 private:
  static constexpr const char* function = "sparse::conjugate_gradient";
  static constexpr const char* label = "tilework::sparse::conjugate_gradient";

  struct Goal {
    double tolerance;
    std::size_t max_iterations;
    const std::function<void(std::size_t, double)>& progress;
  };

  /// What one step has found. z is the preconditioned residual, and q is A p.
  struct Products {
    double rz, rr, pq;
  };

  Column column(bool is_needed = true) const {
    return detail::crs::unset<Column>(exec_, label, is_needed ? system_.size() : 0);
  }

  template <class... Statements>
  auto run(const Statements&... statements) const {
    return detail::vec::evaluate_as(label, exec_, statements...);
  }

  double total(double local) const {
    system_.sum_across_ranks({&local, 1});
    return local;
  }

  double total_norm(double local) const {
    if constexpr (!System::is_distributed) return local;
    const double scale = total(local);
    return scale == 0 ? 0 : scale * std::sqrt(total((local / scale) * (local / scale)));
  }

  decltype(auto) preconditioned_residual() const {
    if constexpr (System::has_diagonal) {
      return inverse_diagonal_ * r_;
    } else {
      return (r_);
    }
  }

  void invert_diagonal() {
    system_.copy_diagonal(q_);
    const auto least = run(minimum(q_), assign(inverse_diagonal_, 1 / q_));
    if (total(least.value <= 0 ? 1 : 0) == 0) return;
    const auto row = least.value <= 0
                         ? "row " + std::to_string(least.index + 1) + ", counted from 1,"
                         : "another rank";
    refusal_ = {Outcome::not_positive_definite, "the matrix is not positive definite: " + row +
                                                    " has no positive entry on the diagonal"};
  }

  // The residual that the iteration carries drifts from the true one, so that is computed whenever
  // the iteration believes it is done, and the iteration starts again from it if need be.
  template <class B, class X>
  SolveResult restart_until_done(const B& b, const X& x, const Goal& goal) {
    SolveResult result;
    const auto end = [&](Outcome outcome, const char* message) {
      return SolveResult{outcome, message, result.iterations, result.residual};
    };
    const double b_norm = total_norm(norm2(exec_, b));
    if (b_norm == 0) {
      fill(exec_, x, T{0});
      return end(Outcome::converged, "converged");
    }
    double pq = 1;
    for (double before = std::numeric_limits<double>::infinity();;) {
      copy(exec_, x, p_);
      const double r_norm = total_norm(system_.multiply(p_, q_, norm2(b - q_)));
      result.residual = r_norm / b_norm;
      if (result.residual <= goal.tolerance && std::isfinite(b_norm)) {
        return end(Outcome::converged, "converged");
      }
      if (!std::isfinite(r_norm + b_norm + pq)) {
        return end(Outcome::not_finite, "a NaN or an infinity is in the data, or arose from it");
      }
      if (pq <= 0) {
        return end(Outcome::not_positive_definite,
                   "the matrix is not positive definite: p.Ap is not positive for a direction p");
      }
      if (result.iterations >= goal.max_iterations) {
        return end(Outcome::iteration_limit, "not converged within the limit of iterations");
      }
      if (r_norm > 0.9 * before) {
        return end(Outcome::stagnated,
                   "not converged: rounding keeps the residual above the tolerance");
      }
      before = r_norm;
      pq = iterate(b, x, r_norm, goal, result);
    }
  }

  // Starts from q = A x. The residual is scaled to length 1, so that its products neither overflow
  // nor underflow whatever the size of b. Returns the last p.Ap, or NaN on overflow.
  template <class B, class X>
  double iterate(const B& b, const X& x, double r_norm, const Goal& goal, SolveResult& result) {
    const double target = std::clamp<double>(goal.tolerance / result.residual,
                                             std::numeric_limits<T>::epsilon(), 0.5);
    const auto& z = preconditioned_residual();
    double rz = total(run(assign(r_, (b - q_) / r_norm), assign(p_, z), dot(r_, p_)));
    for (;;) {
      const Products next = descend(rz);
      if (next.pq <= 0) return next.pq;
      if (!std::isfinite(next.pq + next.rz)) return std::numeric_limits<double>::quiet_NaN();
      run(assign(x, x + rz / next.pq * r_norm * p_), assign(p_, z + next.rz / rz * p_));
      rz = next.rz;
      ++result.iterations;
      if (goal.progress) goal.progress(result.iterations, std::sqrt(next.rr) * result.residual);
      if (next.rr <= target * target || result.iterations >= goal.max_iterations) return next.pq;
    }
  }

  // q = A p and r -= (r.z / p.q) q. On one rank, p.q stays on the device between the two kernels.
  Products descend(double rz) const {
    const auto& z = preconditioned_residual();
    const auto move_residual = [&](const auto& step, const auto&... more) {
      return run(assign(r_, r_ - step * q_), dot(r_, z), dot(r_, r_), more...);
    };
    if constexpr (System::is_distributed) {
      const double pq = total(system_.multiply(p_, q_, dot(p_, q_)));
      double sums[2];
      std::tie(sums[0], sums[1]) = move_residual(rz / pq);
      system_.sum_across_ranks(sums);
      return {sums[0], sums[1], pq};
    } else {
      system_.multiply(p_, q_, assign(pq_, dot(p_, q_)));
      const auto [next_rz, rr, pq] = move_residual(rz / pq_, fetch(pq_));
      return {next_rz, rr, pq};
    }
  }

  Exec exec_;
  System system_;
  double unknowns_;
  Column r_ = column();
  Column p_ = column();
  Column q_ = column();
  Column inverse_diagonal_ = column(System::has_diagonal);
  Kokkos::View<T, typename Exec::memory_space> pq_{
      Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label))};
  SolveResult refusal_;
};

/// One solve with a `ConjugateGradient` of its own.
template <class Exec, class A, class B, class X>
[[nodiscard]] SolveResult conjugate_gradient(const Exec& exec, const A& a, const B& b, X&& x,
                                             const SolveOptions& options = {}) {
  return ConjugateGradient<Exec, A>(exec, a).solve(b, x, options);
}

}  // namespace tilework::sparse
