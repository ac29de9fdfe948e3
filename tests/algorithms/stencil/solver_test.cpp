// Tests of stencils as the operators of solvers, with the code in docs/solver.md.
#include <gmock/gmock.h>
#include <tilework/solvers.hpp>

#include <stdexcept>

#include "support.hpp"

namespace tilework::test {
namespace {

struct Helmholtz : stencil::Star<1> {  // (shift - Laplacian) u
  template <class W>
  KOKKOS_FUNCTION double operator()(const W& u, double shift) const {
    const double sides = u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0);
    return (6 + shift) * u(0, 0, 0) - sides - u(0, 0, -1) - u(0, 0, 1);
  }
};

/// Not symmetric, and with rows of very different sizes.
template <class View>
struct ScaledFlow : stencil::Star<1> {
  View scale;

  template <class W>
  KOKKOS_FUNCTION double operator()(const W& u, double own_scale) const {
    return own_scale * (u(0, 0, 0) - 0.5 * u(-1, 0, 0) - 0.3 * u(0, 1, 0) + 0.1 * u(0, 0, 1));
  }

  /// Nobody else keeps this View alive.
  View diagonal() const {
    View copy("diagonal", scale.layout());
    copy_bytes<typename View::memory_space, typename View::memory_space>(
        copy.data(), scale.data(), scale.size() * sizeof(double));
    return copy;
  }
};

double helmholtz_on_host(const FieldWindow& u, double shift) {
  double sum = shift * u(0, 0, 0);
  for (const Triple& way : stencil::star_neighbours())
    sum += u(0, 0, 0) - u(way[0], way[1], way[2]);
  return sum;
}

double flow_on_host(const FieldWindow& u, double scale) {
  return scale * (10 * u(0, 0, 0) - 5 * u(-1, 0, 0) - 3 * u(0, 1, 0) + u(0, 0, 1)) / 10;
}

Field image_under(decltype(flow_on_host) op, const Field& x, const Field& factor,
                  stencil::PerAxis<Border> border) {
  const stencil::Options options{.border = border};
  Field image(x.extent);
  for_each_cell(x.all(), [&](int i, int j, int k) {
    image.at(i, j, k) = op(FieldWindow{x, options, {i, j, k}}, factor.read(i, j, k));
  });
  return image;
}

TEST(StencilSolver, ConjugateGradientsFindAKnownField) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const Exec exec;
  std::mt19937 random(3);
  const Triple extent{19, 7, 33};
  const Field solution = Field::random(extent, random);
  Field shifts = Field::random(extent, random);
  for (double& cell : shifts.cells) cell /= 100;
  const Stored<Exec, double> stored_shift(shifts);
  const Stored<Exec, double> stored_b(
      image_under(helmholtz_on_host, solution, shifts, Border::constant));
  const Stored<Exec, double> stored_x{Field(extent)};
  const auto shift = stored_shift.view<Kokkos::LayoutRight>();
  const auto b = stored_b.view<Kokkos::LayoutRight>();
  const auto x = stored_x.view<Kokkos::LayoutRight>();

  const sparse::StencilOperator a(x, Helmholtz{}, Border::constant, stencil::centre(shift));
  const auto result = sparse::conjugate_gradient(exec, a, b, x);

  EXPECT_TRUE(result.converged()) << result.message;
  EXPECT_THAT(stored_x.cells(), testing::Pointwise(testing::DoubleNear(1e-4), solution.cells));
  const auto solving = [&](const decltype(b)& other) {
    return [=] { static_cast<void>(sparse::conjugate_gradient(exec, a, other, x)); };
  };
  EXPECT_THAT(solving(decltype(b)(b.data(), 7, 19, 33)),
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("axis 1 of b")));
  const Stored<Exec, double> padded(solution, {.padding = 1});
  EXPECT_THAT(
      [&] { a.flattened("b", padded.view()); },
      testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("stride 34, not 33")));
}

TEST(StencilSolver, BicgstabTakesTheDiagonalAndRunsAhead) {
#ifdef TILEWORK_TEST_EMULATES
  using Exec = Untuned;
#else
  using Exec = Kokkos::DefaultExecutionSpace;
#endif
  std::mt19937 random(4);
  const Triple extent{9, 12, 5};
  const Arrangement left{.axes = {0, 1, 2}};
  const stencil::PerAxis<Border> border{Border::constant, Border::wrap, Border::replicate};
  const Field solution = Field::random(extent, random);
  Field scales = Field::random(extent, random);
  for (double& cell : scales.cells) cell = std::pow(1.1, cell);
  const Stored<Exec, double> scale(scales, left);
  const ScaledFlow<decltype(scale.view<Kokkos::LayoutLeft>())> flow{
      {}, scale.view<Kokkos::LayoutLeft>()};
  const Stored<Exec, double> b(image_under(flow_on_host, solution, scales, border), left);
  const sparse::StencilOperator a(flow.scale, flow, border, stencil::centre(flow.scale));
  sparse::Bicgstab solver(Exec{}, a);
  const auto solved = [&](const sparse::SolveOptions& options) {
    const Stored<Exec, double> x(Field(extent), left);
    const auto result =
        solver.solve(b.view<Kokkos::LayoutLeft>(), x.view<Kokkos::LayoutLeft>(), options);
    EXPECT_TRUE(result.converged()) << result.message;
    EXPECT_LT(result.iterations, 40U);
    return x.cells();
  };
  EXPECT_THAT(solved({}), testing::Pointwise(testing::DoubleNear(1e-4), solution.cells));
  EXPECT_EQ(solved({}), solved({.iterations_per_fence = 1}));
}

}  // namespace
}  // namespace tilework::test
