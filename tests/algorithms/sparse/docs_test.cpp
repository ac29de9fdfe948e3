// The code in docs/solver.md.
#include "matrices.hpp"

namespace {

TEST(SolverDocs, AssembleAndSolve) {
  using Exec = Kokkos::DefaultExecutionSpace;
  using tilework::test::to_device;
  const Exec exec;
  const int n = 2;
  const auto rows = to_device<Exec>(std::vector{1, 0, 0, 1, 1});
  const auto columns = to_device<Exec>(std::vector{1, 0, 1, 0, 1});
  const auto values = to_device<Exec>(std::vector{1.0, 4.0, 1.0, 1.0, 2.0});
  const auto b = to_device<Exec>(std::vector{6.0, 7.0});
  const auto x = to_device<Exec>(std::vector{0.0, 0.0});

  namespace sparse = tilework::sparse;
  const auto a = sparse::assemble<sparse::Matrix<double>>(exec, n, n, rows, columns, values);
  const auto result = sparse::conjugate_gradient(exec, a, b, x, {.tolerance = 1e-10});
  if (!result.converged()) throw std::runtime_error(result.message);

  EXPECT_THAT(tilework::test::to_host(x), testing::Pointwise(testing::DoubleNear(1e-9), {1, 2}));

  using namespace tilework::vector_operators;
  const double error = tilework::norm2(exec, b - sparse::product(a, x));

  EXPECT_LT(error, 1e-9);
}

}  // namespace
