// What a solver is asked to do, and how it ended.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace tilework::sparse {

/// The preconditioner that solvers have by default: division by the diagonal.
struct Jacobi {};

struct SolveOptions {
  /// For |b - A x| / |b|, in the 2-norm. By default 1e-8 for double and 1e-4 for float.
  std::optional<double> tolerance = {};
  /// By default, ten times the number of unknowns.
  std::optional<std::size_t> max_iterations = {};
  /// Called after each iteration with their count and an estimate of the relative residual.
  std::function<void(std::size_t, double)> progress = {};
  /// How many iterations a GPU runs before the host looks at them, which changes no result. By
  /// default up to 64, but 1 with `progress`, which is called only after a look.
  std::optional<std::size_t> iterations_per_fence = {};
};

enum class Outcome {
  converged,
  iteration_limit,
  stagnated,  ///< Rounding keeps the true residual above the tolerance.
  not_symmetric,
  not_positive_definite,
  not_finite,  ///< There is a NaN or infinity in the data, or the iteration overflowed.
  breakdown    ///< BiCGStab divided by zero or diverged, and new starts did not help.
};

struct SolveResult {
  Outcome outcome = Outcome::converged;
  std::string message;  ///< The outcome in words, with its cause.
  std::size_t iterations = 0;
  /// |b - A x| / |b|, computed from x. NaN if the matrix was refused before the first iteration.
  double residual = 0;

  bool converged() const { return outcome == Outcome::converged; }
};

}  // namespace tilework::sparse
