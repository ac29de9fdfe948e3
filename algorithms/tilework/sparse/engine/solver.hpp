// What all solvers do around their iterations: the checks, the true residual, restarts, outcomes.
//
// A method has a `Workspace` called `work`, and these members:
// - `examine()` prepares the diagonal, and returns a result if it refuses the matrix.
// - `start(r, number)` begins a run from the expression for its residual; runs count from 0.
// - `queue(x, count)` queues iterations.
#pragma once

#include <tilework/sparse/engine/pace.hpp>
#include <tilework/sparse/engine/workspace.hpp>
#include <tilework/sparse/outcome.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <utility>

namespace tilework::detail::crs {

template <class Method>
class Solver {
  using Work = decltype(Method::work);
  using T = typename Work::Value;
  using Vector = typename Work::Vector;
  using Outcome = sparse::Outcome;
  using SolveResult = sparse::SolveResult;

 public:
  template <class Exec, class A, class M>
  Solver(const Exec& exec, const A& a, const M& m)
      : method_{{exec, Method::label, a, m}},
        unknowns_(work().total(work().system.size())),
        refusal_(method_.examine()) {
    if (refusal_) refusal_->residual = not_a_number<double>;
  }

  /// Improves `x`, which holds the first guess. Fences. It claims convergence only on the residual
  /// b - A x as computed from the final x, both as it is and divided by the diagonal.
  template <class B, class X>
  [[nodiscard]] SolveResult solve(const B& b, X&& x, const sparse::SolveOptions& options = {}) {
    Call call(work().exec, Method::label);
    const auto& right = as_vector("b", call.template view<Access::read>(b));
    const auto& solution = as_vector("x", call.template view<Access::update>(x));
    call.require_length({"the matrix", work().system.size()});
    call.require_length({"b", right.size()});
    call.require_length({"x", solution.size()});
    call.claim(footprint_of(right), reading("b", Reach::anywhere));
    call.claim(footprint_of(solution), writing("x"));
    const double tolerance = options.tolerance.value_or(std::is_same_v<T, float> ? 1e-4 : 1e-8);
    if (is_nan(tolerance) || tolerance < 0) {
      refuse(call.name(), "the tolerance must not be negative or NaN");
    }
    if (options.iterations_per_fence == 0U) {
      refuse(call.name(), "iterations_per_fence must be at least 1");
    }
    if (refusal_) return *refusal_;
    const auto limit = options.max_iterations.value_or(static_cast<std::size_t>(10 * unknowns_));
    // A container must know that it was written whenever the user's code may look at it or throw.
    call.finish();
    const auto progress = [&](std::size_t iterations, double residual) {
      if (!options.progress) return;
      call.finish();
      options.progress(iterations, residual);
    };
    Solve solve{tolerance, limit, progress, options.iterations_per_fence};
    if (!Work::runs_ahead || (options.progress && !solve.pace)) solve.pace = 1;
    SolveResult result = restart_until_done(right, solution, solve);
    call.finish();
    return result;
  }

 private:
  static constexpr double epsilon = std::numeric_limits<T>::epsilon();
  /// Each start after a breakdown has another shadow residual, and so another chance.
  static constexpr int most_vain_breakdowns = 4;

  /// The state of one solve.
  struct Solve {
    double tolerance;
    std::size_t max_iterations;
    std::function<void(std::size_t, double)> progress;
    std::optional<std::size_t> pace;
    Norms b{};
    std::size_t iterations = 0;
    std::size_t starts = 0;
  };

  Work& work() { return method_.work; }

  template <class View>
  auto as_vector([[maybe_unused]] const char* name, const View& view) {
    if constexpr (StencilLike<typename Work::System> && rank_of<View> == 3) {
      return work().system.flattened(name, view);
    } else {
      static_assert(rank_of<View> == 1, "b and x have rank 1, or with a stencil rank 3.");
      return view;
    }
  }

  double total_norm(double own) {
    if constexpr (!Work::System::is_distributed) return own;
    const double scale = work().total(own);
    return scale == 0 ? 0 : scale * std::sqrt(work().total((own / scale) * (own / scale)));
  }

  /// x as the kind of View that a system multiplies, which may take a copy in p.
  template <class X>
  Vector packed(const X& x) {
    if constexpr (std::is_same_v<value_of<X>, T>) {
      if (x.stride(0) == 1) return Vector(x.data(), x.size());
    }
    tilework::copy(work().exec, x, work().p);
    return work().p;
  }

  /// The norms of b, and those of b - A x. Leaves A x in q.
  template <class B, class X>
  std::pair<Norms, Norms> measure(const B& b, const X& x) {
    Work& w = work();
    const auto r = b - w.q;
    const auto [bb, scaled_bb, rr, scaled_rr] =
        w.system.multiply(packed(x), w.q, [&](const auto&... product) {
          return w.evaluate(product..., tilework::norm2(b), tilework::norm2(w.scaled(b)),
                            tilework::norm2(r), tilework::norm2(w.scaled(r)));
        });
    return {{total_norm(bb), total_norm(scaled_bb)}, {total_norm(rr), total_norm(scaled_rr)}};
  }

  // The residual that the iteration carries drifts from the true one, so that is computed whenever
  // the iteration believes it is done, and the iteration starts again from it if need be.
  template <class B, class X>
  SolveResult restart_until_done(const B& b, const X& x, Solve& solve) {
    Norms r{};
    std::tie(solve.b, r) = measure(b, x);
    if (solve.b.are_finite() && solve.b.plain == 0) {
      tilework::fill(work().exec, x, T{0});
      return {Outcome::converged, "converged"};
    }
    const Norms goal = solve.b * solve.tolerance;
    const auto end = [&](Outcome outcome, const char* message) {
      return SolveResult{outcome, message, solve.iterations, r.plain / solve.b.plain};
    };
    Stop stop = Stop::none;
    int vain_breakdowns = 0;
    for (Norms least = r; r.are_finite() && solve.b.are_finite() && stop != Stop::overflow;) {
      if (r.are_within(goal)) return end(Outcome::converged, "converged");
      if (stop == Stop::no_descent) {
        return end(Outcome::not_positive_definite,
                   "the matrix is not positive definite: p.Ap is not positive for a direction p");
      }
      if (stop == Stop::indefinite_preconditioner) {
        return end(Outcome::not_positive_definite,
                   "the preconditioner is not positive definite: r.z is not positive");
      }
      if (solve.iterations >= solve.max_iterations) {
        return end(Outcome::iteration_limit, "not converged within the limit of iterations");
      }
      if (stop == Stop::none || least.improve_to(r)) {
        vain_breakdowns = 0;
      } else if (stop != Stop::breakdown || ++vain_breakdowns == most_vain_breakdowns) {
        if (stop == Stop::breakdown && !r.are_within(solve.b * std::sqrt(epsilon))) {
          return end(Outcome::breakdown,
                     "not converged: the iteration broke down, and new starts did not help; the "
                     "matrix may be singular, or need another preconditioner");
        }
        return end(Outcome::stagnated,
                   r.plain > goal.plain
                       ? "not converged: rounding keeps the residual above the tolerance"
                       : "not converged: rounding keeps the residual above the tolerance once it "
                         "is divided by the diagonal");
      }
      stop = iterate(b, x, r, solve);
      r = measure(b, x).second;
    }
    return end(Outcome::not_finite, "a NaN or an infinity is in the data, or arose from it");
  }

  // One run, from q = A x, whose residual has the norms `r`.
  template <class B, class X>
  Stop iterate(const B& b, const X& x, const Norms& r, Solve& solve) {
    Work& w = work();
    const double unit = r.unit();
    const RunState start{.goal = solve.b * (solve.tolerance / unit),
                         .rounding = solve.b * (std::sqrt(epsilon) / unit),
                         .residual = {r.plain / unit, r.scaled / unit},
                         .unit = unit,
                         .epsilon = epsilon,
                         .iterations = solve.iterations,
                         .max_iterations = solve.max_iterations};
    w.restart(start);
    method_.start((b - w.q) / unit, solve.starts++);
    RunState now = start;
    while (now.stop == Stop::none) {
      const std::size_t count = solve.pace ? *solve.pace : Pace::next(start, now, x.size());
      method_.queue(x, std::min(count, solve.max_iterations - now.iterations));
      now = w.look();
      if (now.iterations == solve.iterations) continue;
      solve.iterations = now.iterations;
      solve.progress(now.iterations, now.residual.plain * (unit / solve.b.plain));
    }
    if (now.stop == Stop::diverged || now.stop == Stop::breakdown) {
      tilework::copy(w.exec, w.kept, x);
    }
    return now.stop;
  }

  Method method_;
  double unknowns_;
  std::optional<SolveResult> refusal_;
};

/// Tells `solver(exec, a, m, b, x)` from `solver(exec, a, b, x, options)`.
template <class X>
concept NoOptions = !std::is_same_v<std::remove_cvref_t<X>, sparse::SolveOptions>;

}  // namespace tilework::detail::crs
