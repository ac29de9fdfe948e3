// The Laplacian against its definition, and what the calls refuse.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "support.hpp"

namespace tilework::test {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A window on a product of waves, whose Laplacian at the centre is -6.
struct Waves {
  using value_type = double;

  stencil::PerAxis<double> spacing;

  KOKKOS_FUNCTION double operator()(int dx, int dy, int dz) const {
    return ::cos(dx * spacing[0]) * ::cos(2 * dy * spacing[1]) * ::cos(dz * spacing[2]);
  }
};

template <int Order>
double laplacian_error(double step) {
  const stencil::PerAxis<double> spacing{step, 0.5 * step, 0.75 * step};
  return stencil::laplacian<Order>(spacing)(Waves{spacing}) + 6;
}

template <int Order>
double laplacian_order() {
  return std::log2(laplacian_error<Order>(0.4) / laplacian_error<Order>(0.2));
}

TEST(StencilLaplacian, ConvergesAtItsOrder) {
  EXPECT_NEAR(laplacian_order<2>(), 2, 0.05);
  EXPECT_NEAR(laplacian_order<4>(), 4, 0.05);
  EXPECT_NEAR(laplacian_order<6>(), 6, 0.05);
  EXPECT_NEAR(laplacian_order<8>(), 8, 0.05);
}

struct Twice : stencil::Star<0> {
  KOKKOS_FUNCTION stencil::Values<float, 2> operator()(float value) const {
    return {value, -value};
  }
};

class StencilCalls : public testing::Test {
 protected:
  using Volume = Kokkos::View<float***>;

  template <class Call>
  static void expect_refused(const Call& call, const char* cause) {
    EXPECT_THAT(call, ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
  }

  Kokkos::DefaultExecutionSpace exec;
  Volume in{"in", 6, 5, 4};
  Volume out{"out", 6, 5, 4};
};

TEST_F(StencilCalls, RefuseWhatDoesNotFitAndWriteNothing) {
  Kokkos::deep_copy(out, 3);
  const auto refuses = [&](const Volume& source, const stencil::Options& options,
                           const char* cause) {
    expect_refused([&] { stencil::apply(exec, source, out, stencil::laplacian<4>(), options); },
                   cause);
  };
  refuses(Volume("other", 6, 4, 5), {}, "6 x 4 x 5 cells, but another operand has 6 x 5 x 4");
  refuses(in, {.ghosts = {0, 1, 0}}, "axis 1, there are 1 ghost layers, but the radius is 2");
  refuses(in, {.ghosts = -2}, "-2 ghost layers");
  refuses(in, {.ghosts = {3, 2, 3}}, "axis 2, 3 ghost layers at each end do not fit the extent 4");
  refuses(in, {.interior = stencil::Region{0, {6, 6, 4}}}, "axis 1, the interior runs from 0 to 6");
  refuses(in, {.interior = stencil::Region{3, 2}}, "from 3 to 2");
  refuses(in, {.ghosts = 2, .interior = stencil::Region{1, 2}}, "within 2 to 4");
  expect_refused(
      [&] { stencil::apply(exec, stencil::centre(in), stencil::zip(out, out), Twice{}); },
      "two outputs share memory");
  expect_refused(
      [&] {
        stencil::reduce_into(exec, stencil::centre(in), out, Twice{}, Plus{},
                             Kokkos::View<double*>("two", 2));
      },
      "the View for the results has extent 2");
  expect_refused([] { stencil::box({3, 4, 3}); }, "the size along axis 1 is 4");
  expect_refused([] { stencil::erode(-1); }, "must be odd");
  expect_refused([] { stencil::gaussian(-1); }, "neither may be negative");
  expect_refused([] { stencil::laplacian(0); }, "must be positive");
  EXPECT_THAT(to_host(out), Each(3));
}

struct ReadsAt : stencil::Star<1> {
  Triple offset;

  template <class Window>
  KOKKOS_FUNCTION float operator()(const Window& w) const {
    return w(offset[0], offset[1], offset[2]);
  }
};

TEST(StencilShapeDeathTest, AReadOutsideStopsTheProgram) {
  // So few cells start no threads, which a forked process would lack.
  const Kokkos::View<float***, Kokkos::HostSpace> cells("cells", 2, 2, 2);
  const auto read_at = [&](const Triple& offset) {
    stencil::apply(TunedHost{}, cells, cells, ReadsAt{{}, offset});
  };
  cells(0, 1, 0) = 5;
  read_at({0, 1, 0});
  EXPECT_EQ(cells(0, 0, 0), 5);
  EXPECT_DEATH(read_at({0, 0, -2}), "outside its Star or Box");
  EXPECT_DEATH(read_at({1, 1, 0}), "outside its Star or Box");
}

TEST_F(StencilCalls, FindExtremesWithoutAnOutput) {
  Kokkos::deep_copy(Kokkos::subview(in, 1, 2, 3), 7);
  Kokkos::deep_copy(Kokkos::subview(in, 5, 0, 0), -2);
  const auto peaks = [&](const stencil::Options& options) {
    const auto found =
        stencil::reduce(exec, stencil::centre(in), stencil::zip(), Twice{}, Maximum{}, options);
    return std::pair(found[0], found[1]);
  };
  EXPECT_EQ(peaks({}), std::pair(7.0F, 2.0F));
  EXPECT_EQ(peaks({.ghosts = {1, 0, 0}}), std::pair(7.0F, 0.0F));
  EXPECT_EQ(peaks({.interior = stencil::Region{2, 2}}).first,
            -std::numeric_limits<float>::infinity());
}

TEST_F(StencilCalls, WriteTwoFieldsOfOneView) {
  const Kokkos::View<float****, Kokkos::LayoutRight> fields("fields", 6, 5, 4, 2);
  const auto field = [&](int k) {
    return Kokkos::subview(fields, Kokkos::ALL, Kokkos::ALL, Kokkos::ALL, k);
  };
  Kokkos::deep_copy(in, 4);
  stencil::apply(exec, stencil::centre(in), stencil::zip(field(0), field(1)), Twice{});
  const auto values = to_host(fields);
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], i % 2 == 0 ? 4 : -4);
}

TEST_F(StencilCalls, WriteBothHalvesOfEachRow) {
  const Kokkos::View<float***, Kokkos::LayoutRight> both("both", 6, 5, 8);
  const auto from = [&](int z) {
    return Kokkos::subview(both, Kokkos::ALL, Kokkos::ALL, std::pair(z, z + 4));
  };
  Kokkos::deep_copy(in, 4);
  stencil::apply(exec, stencil::centre(in), stencil::zip(from(0), from(4)), Twice{});
  const auto values = to_host(both);
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], i % 8 < 4 ? 4 : -4);
  expect_refused(
      [&] { stencil::apply(exec, stencil::centre(in), stencil::zip(from(0), from(3)), Twice{}); },
      "two outputs share memory");
}

TEST_F(StencilCalls, SumFloatsAsDoubles) {
  Kokkos::deep_copy(in, 0x1p127F);
  EXPECT_EQ(stencil::reduce(exec, stencil::centre(in), out, Twice{}, Plus{}), -120 * 0x1p127);
}

TEST_F(StencilCalls, TakeVolumesWithoutCells) {
  const Volume empty("empty", 3, 0, 2);
  EXPECT_EQ(stencil::reduce(exec, stencil::centre(empty), empty, Twice{}, Plus{}), 0);
}

}  // namespace
}  // namespace tilework::test
