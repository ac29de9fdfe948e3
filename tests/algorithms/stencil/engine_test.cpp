// Users' stencils on every executor, against their definitions on the host.
#include "support.hpp"

namespace tilework::test {
namespace {

/// Every tap has a weight of its own, and the position counts too.
template <int Radius, bool IsStar>
struct Lopsided : stencil::Shape<Radius, IsStar> {
  TILEWORK_CALLS_EITHER_SIDE
  template <class Window>
  KOKKOS_FUNCTION auto operator()(const Window& w) const {
    using T = typename Window::value_type;
    auto sum = static_cast<T>(w.x() + 2 * w.y() + 3 * w.z());

    for (int dx = -Radius; dx <= Radius; ++dx) {
      if constexpr (IsStar) {
        sum += static_cast<T>(dx + 9) * w(dx, 0, 0) + static_cast<T>(dx + 19) * w(0, dx, 0) +
               static_cast<T>(dx + 29) * w(0, 0, dx);
      } else {
        for (int dy = -Radius; dy <= Radius; ++dy) {
          for (int dz = -Radius; dz <= Radius; ++dz) {
            sum += static_cast<T>(dx * 81 + dy * 9 + dz + 5) * w(dx, dy, dz);
          }
        }
      }
    }
    return sum;
  }
};

/// Two windows and a coefficient give two outputs and two terms.
struct Coupled : stencil::Star<1> {
  TILEWORK_CALLS_EITHER_SIDE
  template <class U, class V>
  KOKKOS_FUNCTION stencil::Values<double, 4> operator()(const U& u, double c, const V& v) const {
    const double flux = c * (u(1, 0, 0) - u(0, -1, 0)) + v(0, 0, 1);
    return {flux, 3.0 * v(-1, 0, 0), flux * u(0, 0, 0), 1};
  }
};

/// Products that neighbouring cells share, and that are rounded.
struct Inexact : stencil::Star<2> {
  template <class Window>
  KOKKOS_FUNCTION float operator()(const Window& w) const {
    return 0.1F * w(0, -1, 0) + 0.1F * w(0, 1, 0) + 0.3F * w(2, 0, 0) + 0.3F * w(0, 0, -2) +
           0.3F * w(0, 0, 1) + 0.7F * w.y() + 0.9F * w.z();
  }
};

/// From the fastest axis on: tiny, thin along each axis, with several tiles along each, and flat.
const Triple stencil_shapes[] = {{1, 1, 1},    {2, 3, 1},    {3, 50, 9},    {40, 2, 30},
                                 {45, 37, 2},  {248, 31, 7}, {128, 30, 13}, {119, 47, 9},
                                 {700, 15, 5}, {250, 140, 1}};

/// Only these are large enough for a real GPU to march.
const Triple large_stencil_shapes[] = {{248, 90, 100}, {251, 93, 95}, {1500, 1100, 1}};

template <class Exec>
std::vector<Triple> shapes_for() {
  std::vector<Triple> shapes(std::begin(stencil_shapes), std::end(stencil_shapes));
  if (detail::is_gpu<Exec>)
    shapes.insert(shapes.end(), std::begin(large_stencil_shapes), std::end(large_stencil_shapes));
  return shapes;
}

Triple extents_in(const Arrangement& arrangement, const Triple& shape) {
  Triple extent{};
  for (int i = 0; i < 3; ++i) extent[arrangement.axes[i]] = shape[i];
  return extent;
}

/// Takes one in `every` of the shapes.
template <class Exec, class T, class Layout, class Op>
void expect_definition(const Op& op, const Arrangement& from, const Arrangement& to, int seed,
                       int every = 1) {
  std::mt19937 random(seed);
  const auto shapes = shapes_for<Exec>();
  for (std::size_t i = seed % every; i < shapes.size(); i += every) {
    const Triple& shape = shapes[i];
    const Field field = Field::random(extents_in(from, shape), random);
    const auto options = random_options(field.extent, Op::radius, random);
    Field expected(field.extent, 5);
    const Stored<Exec, T> in(field, from);
    const Stored<Exec, T> out(expected, to);
    stencil::apply(Exec{}, in.template view<Layout>(), out.view(), op, options);
    for_each_cell(computed_cells(field.extent, options), [&](int x, int y, int z) {
      expected.at(x, y, z) = op(FieldWindow{field, options, {x, y, z}});
    });
    ASSERT_EQ(out.cells(), expected.cells) << "seed " << seed << ", " << shape[0] << " columns";
  }
}

template <class Exec>
class StencilEngine : public testing::Test {};
TYPED_TEST_SUITE(StencilEngine, StencilBackends);

TYPED_TEST(StencilEngine, ABoxMeansTheSameInEveryLayout) {
  const Arrangement left{.axes = {0, 1, 2}};
  const Arrangement arrangements[] = {
      {}, left, {.padding = 3, .offset = 1}, {.axes = {1, 0, 2}, .step = 2}};
  int seed = 0;
  for (const Arrangement& from : arrangements) {
    for (const Arrangement& to : {from, from, from, left}) {
      expect_definition<TypeParam, double, Kokkos::LayoutStride>(Lopsided<1, false>{}, from, to,
                                                                 ++seed, 3);
    }
  }
}

TYPED_TEST(StencilEngine, TheWidestStarMeetsEveryBorder) {
  for (int seed = 0; seed < 4; ++seed) {
    expect_definition<TypeParam, float, Kokkos::LayoutRight>(Lopsided<4, true>{}, {}, {}, seed);
  }
}

TYPED_TEST(StencilEngine, TheWidestBoxOfIntegers) {
  const Arrangement left{.axes = {0, 1, 2}};
  expect_definition<TypeParam, int, Kokkos::LayoutLeft>(Lopsided<4, false>{}, left, left, 1, 4);
}

TYPED_TEST(StencilEngine, SeveralInputsOutputsAndSums) {
  using Exec = TypeParam;
  std::mt19937 random(3);
  for (const Triple& shape : shapes_for<Exec>()) {
    const Triple extent = extents_in({}, shape);
    const Field u = Field::random(extent, random);
    const Field c = Field::random(extent, random);
    const Field v = Field::random(extent, random);
    const auto options = random_options(extent, 1, random);
    Field flux = c;
    Field bytes(extent);
    std::vector<double> sums(2);
    for_each_cell(computed_cells(extent, options), [&](int x, int y, int z) {
      const auto values = Coupled{}(FieldWindow{u, options, {x, y, z}}, c.read(x, y, z),
                                    FieldWindow{v, options, {x, y, z}});
      flux.at(x, y, z) = values[0];
      bytes.at(x, y, z) = std::min(values[1], 255.0);
      sums = {sums[0] + values[2], sums[1] + values[3]};
    });

    const Stored<Exec, float> stored_u(u);
    const Stored<Exec, double> overwritten(c);
    const Stored<Exec, std::int16_t> stored_v(v, {.padding = 8});
    const Stored<Exec, std::uint8_t> stored_bytes{Field(extent)};
    const auto totals = to_device<Exec>(std::vector<double>(2, -1));
    stencil::reduce_into(Exec{},
                         stencil::zip(stored_u.template view<Kokkos::LayoutRight>(),
                                      stencil::centre(overwritten.view()), stored_v.view()),
                         stencil::zip(overwritten.view(), stored_bytes.view()), Coupled{}, Plus{},
                         totals, options);
    ASSERT_EQ(overwritten.cells(), flux.cells);
    ASSERT_EQ(stored_bytes.cells(), bytes.cells);
    ASSERT_EQ(to_host(totals), sums);
  }
}

TYPED_TEST(StencilEngine, PartsJoinBitForBitAndInPlaceIsTheSame) {
  using Exec = TypeParam;
  std::mt19937 random(4);
  const Triple extent = detail::is_gpu<Exec> ? Triple{90, 95, 150} : Triple{14, 25, 75};
  const Stored<Exec, float> in(Field::random(extent, random));
  const Stored<Exec, float> whole{Field(extent)};
  const Stored<Exec, float> joined{Field(extent)};
  const auto source = in.template view<Kokkos::LayoutRight>();
  stencil::apply(Exec{}, source, whole.view(), Inexact{});
  for_each_cell({0, 2}, [&](int x, int y, int z) {
    const stencil::Region part{
        {x, 3 * y, 5 * z},
        {x == 0 ? 1 : extent[0], y == 0 ? 3 : extent[1], z == 0 ? 5 : extent[2]}};
    stencil::apply(Exec{}, source, joined.view(), Inexact{}, {.interior = part});
  });
  EXPECT_EQ(joined.cells(), whole.cells());
  stencil::apply(Exec{}, source, source, Inexact{});
  EXPECT_EQ(in.cells(), whole.cells());
}

struct Differences : stencil::Star<1> {
  template <class Window>
  KOKKOS_FUNCTION stencil::Values<double, 2> operator()(const Window& w) const {
    return {w(1, 0, 0) - w(0, 0, -1), w(0, 1, 0)};
  }
};

TEST(StencilOnCpus, StreamsRowsThatStartAnywhere) {
  constexpr int rows = 37;
  constexpr int columns = 1003;
  const int planes = static_cast<int>(cache_bytes() / (std::size_t{19} * (rows - 2) * columns)) + 4;
  const Kokkos::View<double***, Kokkos::HostSpace> in("in", planes, rows, columns);
  const Kokkos::View<double***, Kokkos::HostSpace> same("same", planes, rows, columns);
  const Kokkos::View<float***, Kokkos::HostSpace> converted("converted", planes, rows, columns);
  for (std::size_t i = 0; i < in.size(); ++i) in.data()[i] = static_cast<double>(i % 1009);
  stencil::apply(TunedHost{}, in, stencil::zip(same, converted), Differences{}, {.ghosts = 1});
  std::size_t wrong = 0;
  for_each_cell({0, {planes, rows, columns}}, [&](int x, int y, int z) {
    const bool is_ghost = x % (planes - 1) == 0 || y % (rows - 1) == 0 || z % (columns - 1) == 0;
    if (same(x, y, z) != (is_ghost ? 0 : in(x + 1, y, z) - in(x, y, z - 1))) ++wrong;
    if (converted(x, y, z) != (is_ghost ? 0 : in(x, y + 1, z))) ++wrong;
  });
  EXPECT_EQ(wrong, 0U);
}

}  // namespace
}  // namespace tilework::test
