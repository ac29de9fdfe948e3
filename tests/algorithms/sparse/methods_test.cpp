// Tests of BiCGStab, of users' preconditioners, and of iterations that run ahead of the host.
#include <cmath>
#include <filesystem>
#include <limits>
#include <random>
#include <utility>

#include "matrices.hpp"
#include "support/emulated_gpu.hpp"
#include "support/untuned.hpp"

namespace tilework::test {
namespace {

using sparse::Outcome;
using Default = Kokkos::DefaultExecutionSpace;
using Numbers = std::vector<double>;

struct Solved : sparse::SolveResult {
  Numbers x;
};

/// Solves from zero, with at most one preconditioner.
template <template <class...> class Method, class Exec = Default, class... M>
Solved solved(const io::Triplets& a, const Numbers& b, const sparse::SolveOptions& options = {},
              const M&... preconditioner) {
  using Space = typename Exec::execution_space;
  const auto x = to_device<Space>(Numbers(b.size()));
  Method<Exec, sparse::Matrix<double, Space>, M...> solver(Exec{}, assembled<Space>(a),
                                                           preconditioner...);
  Solved result{solver.solve(to_device<Space>(b), x, options), to_host(x)};
  expect_true_residual(a, b, result.x, result);
  return result;
}

io::Triplets dense(int size, const Numbers& values) {
  io::Triplets a{size, size, {}, {}, {}};
  for (int i = 0; i < size * size; ++i) add_entry(a, i / size, i % size, values[i]);
  return a;
}

/// Gaussian elimination with partial pivoting.
Numbers eliminated(const io::Triplets& a, const Numbers& b) {
  const std::size_t size = b.size();
  std::vector<Numbers> rows(size, Numbers(size + 1));
  for (std::size_t i = 0; i < a.values.size(); ++i) rows[a.rows[i]][a.columns[i]] += a.values[i];
  for (std::size_t i = 0; i < size; ++i) rows[i][size] = b[i];
  for (std::size_t k = 0; k < size; ++k) {
    for (std::size_t i = k; i < size; ++i) {
      if (std::abs(rows[i][k]) > std::abs(rows[k][k])) std::swap(rows[i], rows[k]);
    }
    for (std::size_t i = 0; i < size; ++i) {
      const double factor = i == k ? 0 : rows[i][k] / rows[k][k];
      for (std::size_t j = k; j <= size && factor != 0; ++j) rows[i][j] -= factor * rows[k][j];
    }
  }
  Numbers x(size);
  for (std::size_t i = 0; i < size; ++i) x[i] = rows[i][size] / rows[i][i];
  return x;
}

/// Central differences on a square, for a flow along its diagonal with a cell Péclet number.
io::Triplets convection_diffusion(int side, double peclet) {
  io::Triplets a{side * side, side * side, {}, {}, {}};
  for (int row = 0; row < side * side; ++row) {
    add_entry(a, row, row, 4);
    for (const int step : {1, side}) {
      const int place = row / step % side;
      if (place > 0) add_entry(a, row, row - step, -1 - peclet / 2);
      if (place < side - 1) add_entry(a, row, row + step, -1 + peclet / 2);
    }
  }
  return a;
}

auto is_near(const Numbers& expected, double bound) {
  return testing::Pointwise(testing::DoubleNear(bound), expected);
}

TEST(Bicgstab, AgreesWithADirectSolve) {
  std::mt19937 random(17);
  std::uniform_real_distribution<double> number(-1, 1);
  std::vector<io::Triplets> matrices;
  for (const double peclet : {0.0, 1.0, 2.0, 8.0}) {
    matrices.push_back(convection_diffusion(13, peclet));
  }
  for (int size = 1; size < 40; size += 2) {
    Numbers values(std::size_t(size) * size);
    for (double& value : values) value = number(random);
    for (int i = 0; i < size; ++i) values[i * size + i] += std::copysign(size, number(random));
    matrices.push_back(dense(size, values));
  }
  for (const auto& a : matrices) {
    Numbers b(a.row_count);
    for (double& value : b) value = number(random);
    const auto result = solved<sparse::Bicgstab>(a, b, {.tolerance = 1e-12});
    EXPECT_TRUE(result.converged()) << b.size() << ": " << result.message;
    EXPECT_THAT(result.x, is_near(eliminated(a, b), 1e-9));
  }
}

TEST(Bicgstab, SolvesAtAnyScaleAndBetweenPenalties) {
  for (const double value : {1.0, 1e200, 1e-200}) {
    const auto a = band(1500, 2, 3);
    const auto result = solved<sparse::Bicgstab>(a, times(a, Numbers(1500, value)));
    EXPECT_TRUE(result.converged()) << result.message;
    EXPECT_THAT(result.x, is_near(Numbers(1500, value), 1e-5 * value));
  }
  Numbers b(20, 1.0);
  b.front() = 0.5e30;
  b.back() = 1e30;
  const auto result = solved<sparse::Bicgstab>(second_difference(20, 1e30), b);
  EXPECT_TRUE(result.converged()) << result.message;
  EXPECT_NEAR(result.x[1], 9.526316, 1e-5);
}

TEST(Bicgstab, GetsPastTheTextbookBreakdownsAndNamesOthers) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const struct {
    Numbers a, b;
    Outcome outcome;
  } systems[] = {
      {{0, 1, 1, 0}, {1, 0}, Outcome::converged},           // r.Ar is 0.
      {{0, 1, -1, 0}, {1, 2}, Outcome::converged},          // s.As is 0 for every s.
      {{3, 0, 0, -5}, {1, 2}, Outcome::converged},          // s is 0.
      {{3, 0.7, 0.7, -1e-12}, {1, 0}, Outcome::converged},  // A constraint, regularised.
      {{2, 1, 0, 2}, {0, 0}, Outcome::converged},
      {{1, 1, 1, 1}, {1, -1}, Outcome::breakdown},
      {{1, 2, 1, 2}, {1, 3}, Outcome::breakdown},
      {{0, 0, 0, 0}, {1, 1}, Outcome::breakdown},
      {{2, nan, 1, 2}, {1, 0}, Outcome::not_finite},
      {{2, 1, 0, 2}, {nan, 1}, Outcome::not_finite},
  };
  for (const auto& [a, b, outcome] : systems) {
    SCOPED_TRACE(testing::PrintToString(a));
    const auto result = solved<sparse::Bicgstab>(dense(2, a), b, {.max_iterations = 1000});
    EXPECT_EQ(result.outcome, outcome) << result.message;
    if (outcome != Outcome::not_finite) {
      EXPECT_LE(result.residual, outcome == Outcome::converged ? 1e-8 : 1.0);
    }
  }
  EXPECT_TRUE(solved<sparse::Bicgstab>({}, {}).converged());
}

TEST(Bicgstab, ClaimsNoToleranceThatItCannotReach) {
  const auto regular = solved<sparse::Bicgstab>(convection_diffusion(13, 1), Numbers(169, 1.0),
                                                {.tolerance = 1e-20});
  EXPECT_EQ(regular.outcome, Outcome::stagnated);
  EXPECT_LT(regular.residual, 1e-13);
  for (const int size : {50, 200, 333}) {
    const auto singular =
        solved<sparse::Bicgstab>(second_difference(size, 1), two_cosines(size), {1e-14, 100'000});
    EXPECT_EQ(singular.outcome, Outcome::stagnated) << size << ": " << singular.message;
    EXPECT_LT(singular.residual, 1e-10) << size;
  }
}

TEST(Bicgstab, SolvesRealMatrices) {
  const std::filesystem::path data = TILEWORK_TEST_DATA;
  if (data.empty()) GTEST_SKIP() << "TILEWORK_TEST_DATA is not set";
  for (const char* name : {"1138_bus.mtx", "ani4.mtx"}) {
    const auto a = io::read_matrix_market(data / "matrices" / name);
    EXPECT_TRUE(solved<sparse::Bicgstab>(a, times(a, Numbers(a.row_count, 1.0))).converged());
  }
}

/// Multiplies by a matrix.
struct Inverse {
  sparse::Matrix<double> matrix;

  void apply(const Default& exec, const Kokkos::View<double*>& r,
             const Kokkos::View<double*>& z) const {
    copy(exec, sparse::product(matrix, r), z);
  }
};

/// The inverse of a matrix near `a`, times a factor.
Inverse inverse_near(io::Triplets a, double factor) {
  const int size = a.row_count;
  for (int i = 0; i < size; ++i) add_entry(a, i, i, 1e-3);
  io::Triplets inverse{size, size, {}, {}, {}};
  for (int column = 0; column < size; ++column) {
    Numbers unit(size);
    unit[column] = factor;
    const Numbers x = eliminated(a, unit);
    for (int row = 0; row < size; ++row) add_entry(inverse, row, column, x[row]);
  }
  return {assembled<Default>(inverse)};
}

TEST(Preconditioner, CutsTheIterationsOfBothMethodsOrIsBlamed) {
  const Numbers b = two_cosines(64);
  const auto expect_few = [&](const io::Triplets& a, const Solved& result) {
    EXPECT_TRUE(result.converged()) << result.message;
    EXPECT_LE(result.iterations, 4U);
    EXPECT_THAT(result.x, is_near(eliminated(a, b), 1e-6));
  };
  const auto a = convection_diffusion(8, 0);
  const auto flow = convection_diffusion(8, 3);
  expect_few(a, solved<sparse::ConjugateGradient>(a, b, {}, inverse_near(a, 7)));
  expect_few(flow, solved<sparse::Bicgstab>(flow, b, {}, inverse_near(flow, -7)));

  for (const double factor : {-1.0, 0.0}) {
    EXPECT_THAT(solved<sparse::ConjugateGradient>(a, b, {}, inverse_near(a, factor)).message,
                testing::StartsWith("the preconditioner is not positive definite"));
  }
  EXPECT_EQ(solved<sparse::Bicgstab>(a, b, {}, inverse_near(a, 0)).outcome, Outcome::breakdown);
  EXPECT_EQ(solved<sparse::Bicgstab>(a, b, {}, inverse_near(a, std::nan(""))).outcome,
            Outcome::not_finite);
}

// With the code in docs/solver.md.
TEST(Preconditioner, FollowsTheMatrixInOneCall) {
  const Default exec;
  const auto entries = convection_diffusion(4, 1);
  const auto a = assembled<Default>(entries);
  const auto preconditioner = inverse_near(entries, 1);
  const auto b = to_device<Default>(Numbers(16, 1.0));
  const auto x = to_device<Default>(Numbers(16));
  const auto result = sparse::bicgstab(exec, a, preconditioner, b, x);
  EXPECT_TRUE(result.converged());
  EXPECT_LE(result.iterations, 2U);
  sparse::SolveOptions options;
  EXPECT_EQ(sparse::bicgstab(exec, a, b, x, options).iterations, 0U);
  EXPECT_EQ(sparse::conjugate_gradient(exec, a, preconditioner, b, x, options).outcome,
            Outcome::not_symmetric);
  options.iterations_per_fence = 0;
  EXPECT_THROW(static_cast<void>(sparse::bicgstab(exec, a, b, x, options)), std::invalid_argument);
}

/// Runs end in the middle of what was queued, in each way, and must not notice.
template <template <class...> class Method, class Exec>
void expect_the_same_at_any_pace() {
  Numbers point(12);
  point[6] = 1;
  const struct {
    io::Triplets a;
    Numbers b;
    sparse::SolveOptions options;
  } systems[] = {
      {band(is_emulated<Exec> ? 300 : 3000, 1),
       Numbers(is_emulated<Exec> ? 300 : 3000, 1.0),
       {.tolerance = 1e-3}},
      {band(40, 17, 3), Numbers(40, 1.0), {.max_iterations = 3}},
      {second_difference(9, 1), two_cosines(9, 1e-9), {1e-14, 28}},
      {second_difference(12, 0.5), point, {}},
      {dense(2, {1, 1, 1, 1}), {1, -1}, {}},
  };
  for (auto [a, b, options] : systems) {
    SCOPED_TRACE(b.size());
    const auto expected = solved<Method>(a, b, options);
    const auto ahead = solved<Method, Exec>(a, b, options);
    options.iterations_per_fence = 1;
    const auto in_step = solved<Method, Exec>(a, b, options);
    EXPECT_EQ(ahead.message, in_step.message);
    EXPECT_EQ(ahead.iterations, in_step.iterations);
    EXPECT_EQ(ahead.x, in_step.x);
    EXPECT_EQ(ahead.outcome, expected.outcome);
    EXPECT_NEAR(ahead.residual, expected.residual, 1e-5 + 1e-3 * expected.residual);
  }
}

TEST(RunningAhead, ChangesNoResult) {
  expect_the_same_at_any_pace<sparse::ConjugateGradient, Untuned>();
  expect_the_same_at_any_pace<sparse::Bicgstab, Untuned>();
#ifdef TILEWORK_TEST_EMULATES
  expect_the_same_at_any_pace<sparse::ConjugateGradient, Emulated<32>>();
  expect_the_same_at_any_pace<sparse::Bicgstab, Emulated<64>>();
#else
  expect_the_same_at_any_pace<sparse::ConjugateGradient, Default>();
  expect_the_same_at_any_pace<sparse::Bicgstab, Default>();
#endif
}

}  // namespace
}  // namespace tilework::test
