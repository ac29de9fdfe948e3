// The listings of docs/stencils.md.
#include "support.hpp"

namespace tilework::test {
namespace {

struct Heat : stencil::Star<1> {
  double rate = 0.125;

  template <class Window>
  KOKKOS_FUNCTION double operator()(const Window& u) const {
    const double around =
        u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1);
    return u(0, 0, 0) + rate * (around - 6 * u(0, 0, 0));
  }
};

struct Wave : stencil::Star<4> {
  decltype(stencil::laplacian<8>()) laplacian = stencil::laplacian<8>();

  template <class Window>
  KOKKOS_FUNCTION double operator()(const Window& u, double older, double courant) const {
    return 2 * u(0, 0, 0) - older + courant * courant * laplacian(u);
  }
};

struct Residual : stencil::Star<1> {
  decltype(stencil::laplacian<2>()) laplacian = stencil::laplacian<2>();

  template <class Window>
  KOKKOS_FUNCTION stencil::Values<double, 2> operator()(const Window& u, double source) const {
    const double r = source + laplacian(u);
    return {r, r * r};
  }
};

class StencilDocs : public testing::Test {
 protected:
  using Exec = Kokkos::DefaultExecutionSpace;
  static constexpr int nx = 11;
  static constexpr int ny = 9;
  static constexpr int nz = 10;

  /// Zeros, with one cell of this value.
  static Kokkos::View<double***> spike(double value) {
    Kokkos::View<double***> volume("volume", nx, ny, nz);
    Kokkos::deep_copy(Kokkos::subview(volume, 5, 4, 4), value);
    return volume;
  }

  static double at(const Kokkos::View<double***>& volume, int x) {
    double value = 0;
    Kokkos::deep_copy(value, Kokkos::subview(volume, x, 4, 4));
    return value;
  }

  Exec exec;
};

TEST_F(StencilDocs, Heat) {
  const auto now = spike(8);
  const auto next = spike(0);
  stencil::apply(exec, now, next, Heat{}, {.border = stencil::Border::wrap});
  EXPECT_EQ(at(next, 5), 2);
  EXPECT_EQ(at(next, 6), 1);

  Kokkos::deep_copy(next, 9);
  const stencil::Region inside{{2, 0, 0}, {nx - 2, ny, nz}};
  stencil::apply(exec, now, next, Heat{}, {.ghosts = {1, 0, 0}, .interior = inside});
  // Once the ghost cells have arrived:
  for (const int x : {1, nx - 2}) {
    const stencil::Region face{{x, 0, 0}, {x + 1, ny, nz}};
    stencil::apply(exec, now, next, Heat{}, {.ghosts = {1, 0, 0}, .interior = face});
  }
  EXPECT_EQ(at(next, 0), 9);
  EXPECT_EQ(at(next, 1), 0);
  EXPECT_EQ(at(next, 5), 2);
  EXPECT_EQ(at(next, nx - 2), 0);
  EXPECT_EQ(at(next, nx - 1), 9);
}

TEST_F(StencilDocs, Wave) {
  const auto now = spike(1);
  const auto older = spike(3);
  const auto courant = spike(0.5);
  const auto fields = stencil::zip(now, stencil::centre(older), stencil::centre(courant));
  stencil::apply(exec, fields, older, Wave{}, {.ghosts = 4});
  EXPECT_NEAR(at(older, 5), 2 - 3 - 0.25 * 3 * 205 / 72, 1e-14);
}

TEST_F(StencilDocs, Residual) {
  const auto u = spike(1);
  const auto source = spike(2);
  const auto residual = spike(0);
  const Kokkos::View<double> on_device("squares");
  const auto in = stencil::zip(u, stencil::centre(source));
  const double squares = stencil::reduce(exec, in, residual, Residual{}, tilework::Plus{});
  stencil::reduce_into(exec, in, residual, Residual{}, tilework::Plus{}, on_device);
  EXPECT_EQ(squares, 16 + 6);
  EXPECT_EQ(to_host(on_device), std::vector{22.0});
  EXPECT_EQ(at(residual, 5), -4);
}

TEST_F(StencilDocs, Gaussian) {
  const auto scan = spike(1);
  const auto smooth = spike(0);
  stencil::apply(exec, scan, smooth, stencil::gaussian({1.5, 1.5, 0.7}),
                 {.border = stencil::Border::reflect});
  EXPECT_NEAR(at(smooth, 5), 0.04030917328463206, 1e-15);  // From SciPy.
}

}  // namespace
}  // namespace tilework::test
