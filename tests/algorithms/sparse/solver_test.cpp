// Tests of conjugate gradients: what it solves, and what it says when it cannot.
#include <cmath>
#include <filesystem>
#include <limits>
#include <stdexcept>

#include "core/containers/support.hpp"
#include "matrices.hpp"

namespace tilework::test {
namespace {

using sparse::Outcome;

template <class Exec>
struct Solver : testing::Test {
  std::vector<double> x;

  /// Solves from zero.
  sparse::SolveResult solve(const io::Triplets& a, const std::vector<double>& b,
                            const sparse::SolveOptions& options = {}) {
    const auto solution = to_device<Exec>(std::vector<double>(b.size()));
    auto result = sparse::conjugate_gradient(Exec{}, assembled<Exec>(a), to_device<Exec>(b),
                                             solution, options);
    x = to_host(solution);
    expect_true_residual(a, b, x, result);
    return result;
  }
};
TYPED_TEST_SUITE(Solver, Backends);

TYPED_TEST(Solver, FindsAKnownSolutionForShortAndLongRowsAtAnyScale) {
  for (const auto& [reach, value] :
       {std::pair{1, 1.0}, {13, 1.0}, {20, 1.0}, {1, 1e200}, {1, 1e-200}}) {
    const auto a = band(1500, reach, 3);
    const auto result = this->solve(a, times(a, std::vector(1500, value)), {.tolerance = 1e-12});
    EXPECT_TRUE(result.converged()) << result.message;
    EXPECT_LE(result.residual, 1e-12);
    EXPECT_THAT(this->x, testing::Each(testing::DoubleNear(value, 1e-8 * value)));
  }
}

TYPED_TEST(Solver, IsPreconditionedByTheDiagonal) {
  const auto a = band(1500, 1);
  std::size_t calls = 0;
  const auto count = [&](std::size_t iteration, double) { EXPECT_EQ(iteration, ++calls); };
  const auto result = this->solve(a, times(a, std::vector(1500, 1.0)), {.progress = count});
  EXPECT_TRUE(result.converged());
  EXPECT_EQ(result.iterations, calls);
  EXPECT_LT(result.iterations, 40U);  // The error halves at each; unscaled it would take thousands.
}

TEST(SolverProgress, SeesTheCurrentIterateInAVectorWithTwoCopies) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  const auto a = assembled<Host>(band(50, 1, 1));
  const auto b = to_device<Host>(std::vector(50, 1.0));
  const auto iterates = [&](auto x, auto middle) {
    std::vector<double> seen;
    const auto look = [&](std::size_t, double) { seen.push_back(middle(x)); };
    EXPECT_TRUE(sparse::conjugate_gradient(Host{}, a, b, x, {.progress = look}).converged());
    return seen;
  };
  const auto expected = iterates(ViewOn<Host, double>("x", 50), [](auto& x) { return x(2); });
  EXPECT_NE(expected.front(), expected.back());
  EXPECT_EQ(iterates(Vector<double, SeparateMemory>(50), [](auto& x) { return x.get(2); }),
            expected);
}

TYPED_TEST(Solver, ClaimsNoToleranceThatOnlyItsRecurrenceReaches) {
  const auto a = band(300, 2, 3);
  const std::vector b(300, 1.0);
  const auto result = this->solve(a, b, {.tolerance = 1e-20});
  EXPECT_EQ(result.outcome, Outcome::stagnated);
  EXPECT_LT(result.residual, 1e-13);
  const auto limited = this->solve(a, b, {.max_iterations = 3});
  EXPECT_EQ(limited.outcome, Outcome::iteration_limit);
  EXPECT_EQ(limited.iterations, 3U);
}

TYPED_TEST(Solver, SolvesTheRowsBetweenHugePenalties) {
  for (const double penalty : {1e12, 1e30, 3.7e41}) {
    std::vector b(20, 1.0);
    b.front() = 0.5 * penalty;
    b.back() = penalty;
    const auto result = this->solve(second_difference(20, penalty), b);
    EXPECT_TRUE(result.converged()) << penalty << ": " << result.message;
    for (int i = 0; i < 20; ++i) {
      EXPECT_NEAR(this->x[i], 0.5 + 0.5 * i / 19 + i * (19 - i) / 2.0, 1e-5) << penalty;
    }
  }
}

TYPED_TEST(Solver, KeepsItsBestIterateOfASingularSystem) {
  for (const int size : {50, 200, 333}) {
    for (const double inconsistency : {0.0, 1e-9}) {
      const auto b = two_cosines(size, inconsistency);
      const auto result = this->solve(second_difference(size, 1), b, {.tolerance = 1e-14});
      EXPECT_EQ(result.outcome, Outcome::stagnated) << size << ": " << result.message;
      EXPECT_LT(result.residual, 2e-11 + 10 * inconsistency) << size;
    }
  }
}

TYPED_TEST(Solver, NamesAMatrixThatProvesIndefiniteLate) {
  const auto a = second_difference(200, 0.9);
  std::vector b(200, 0.0);
  b[100] = 1;
  EXPECT_EQ(this->solve(a, b).outcome, Outcome::not_positive_definite);
}

TYPED_TEST(Solver, SaysWhatIsWrongWithASystem) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const double infinity = std::numeric_limits<double>::infinity();
  const struct {
    std::vector<double> a, b;
    Outcome outcome;
    const char* words;
  } systems[] = {
      {{2, 1, 1 + 1e-14, 2}, {1, 0}, Outcome::converged, "converged"},
      {{2, 1, 1, 2}, {0, 0}, Outcome::converged, "converged"},
      {{2, 1, 1.00001, 2}, {1, 0}, Outcome::not_symmetric, "differs from column"},
      {{1e30, 1, 0, 2}, {1, 0}, Outcome::not_symmetric, "row 2 differs"},
      {{2, 1, 1, -2}, {1, 0}, Outcome::not_positive_definite, "row 2,"},
      {{0, 1, 1, 2}, {1, 0}, Outcome::not_positive_definite, "row 1,"},
      {{1, 2, 2, 1}, {1, 0}, Outcome::not_positive_definite, "p.Ap"},
      {{1, 1, 1, 1}, {1, -1}, Outcome::not_positive_definite, "p.Ap"},
      {{2, nan, nan, 2}, {1, 0}, Outcome::not_finite, "NaN"},
      {{2, 1, 1, 2}, {infinity, 0}, Outcome::not_finite, "infinity"},
  };
  for (const auto& system : systems) {
    const auto result = this->solve({2, 2, {0, 0, 1, 1}, {0, 1, 0, 1}, system.a}, system.b);
    EXPECT_EQ(result.outcome, system.outcome) << result.message;
    EXPECT_THAT(result.message, testing::HasSubstr(system.words));
  }
  EXPECT_TRUE(this->solve({}, {}).converged());

  const auto refused = [](const char* words) {
    return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(words));
  };
  const auto solving = [&](const io::Triplets& a) {
    return [this, a] { static_cast<void>(this->solve(a, {1, 1})); };
  };
  EXPECT_THAT(solving({2, 3, {}, {}, {}}), refused("not square: it has 2 rows and 3 columns"));
  EXPECT_THAT(solving(band(3, 1)), refused("extent 3 and b has extent 2"));
}

TEST(SolverOperands, MayBeTwoColumnsOfOneMatrixButNotOne) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const auto both = to_device<Exec>(std::vector{6.0, 0.0, 7.0, 0.0});
  const auto column = [&](int first) {
    return Kokkos::View<double*, Kokkos::LayoutStride>(both.data() + first,
                                                       Kokkos::LayoutStride(2, 2));
  };
  sparse::ConjugateGradient solver(
      Exec{}, assembled<Exec>({2, 2, {0, 0, 1, 1}, {0, 1, 0, 1}, {4, 1, 1, 3}}));
  EXPECT_TRUE(solver.solve(column(0), column(1)).converged());
  EXPECT_THAT(to_host(both), testing::Pointwise(testing::DoubleNear(1e-12), {6.0, 1.0, 7.0, 2.0}));
  EXPECT_THROW(static_cast<void>(solver.solve(column(0), column(0))), std::invalid_argument);
}

TYPED_TEST(Solver, FindsOneWrongEntryAmongMany) {
  auto a = band(20'000, 2, 1);
  add_entry(a, 12'345, 77, 1e-5);
  EXPECT_THAT(this->solve(a, std::vector(20'000, 1.0)).message,
              testing::AnyOf(testing::HasSubstr("row 12346 "), testing::HasSubstr("row 78 ")));
}

TYPED_TEST(Solver, TakesAsManyIterationsAsSciPyOnRealMatrices) {
  const std::filesystem::path data = TILEWORK_TEST_DATA;
  if (data.empty()) GTEST_SKIP() << "TILEWORK_TEST_DATA is not set";
  for (const auto& [name, iterations] : {std::pair{"1138_bus.mtx", 936.0}, {"ani4.mtx", 340.0}}) {
    const auto a = io::read_matrix_market(data / "matrices" / name);
    const auto result = this->solve(a, times(a, std::vector(a.row_count, 1.0)));
    EXPECT_TRUE(result.converged()) << name;
    EXPECT_NEAR(result.iterations, iterations, 0.1 * iterations) << name;
  }
}

/// 3 on the diagonal, -1 below it and `above` above it, in float and with no preconditioner.
struct Tridiagonal {
  using value_type = float;
  using Vector = Kokkos::View<float*>;

  float above = -1;

  std::size_t size() const { return 500; }

  void apply(const Kokkos::DefaultExecutionSpace& exec, const Vector& x, const Vector& y) const {
    const auto head = Kokkos::make_pair(0, 499);
    const auto tail = Kokkos::make_pair(1, 500);
    copy(exec, 3 * x, y);
    axpy(exec, -1.0F, Vector(x, head), Vector(y, tail));
    axpy(exec, above, Vector(x, tail), Vector(y, head));
  }
};

TEST(OperatorSolver, ReusesItsMemoryStartsFromTheGuessAndChecksSymmetry) {
  using Exec = Kokkos::DefaultExecutionSpace;
  std::vector<float> right(500, 1);
  right.front() = right.back() = 2;
  const auto b = to_device<Exec>(right);
  const auto x = to_device<Exec>(std::vector<float>(500));
  sparse::ConjugateGradient solver(Exec{}, Tridiagonal{});
  EXPECT_TRUE(solver.solve(b, x).converged());
  EXPECT_THAT(to_host(x), testing::Each(testing::FloatNear(1, 5e-3F)));
  EXPECT_EQ(solver.solve(b, x).iterations, 0U);
  EXPECT_THROW(static_cast<void>(solver.solve(b, b)), std::invalid_argument);
  EXPECT_EQ(sparse::conjugate_gradient(Exec{}, Tridiagonal{-0.9F}, b, x).outcome,
            Outcome::not_symmetric);
}

}  // namespace
}  // namespace tilework::test
