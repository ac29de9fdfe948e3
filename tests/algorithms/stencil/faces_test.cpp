// Tests of packing and unpacking faces: a volume that is its own neighbour becomes periodic.
#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>

#include "support.hpp"

namespace tilework::test {
namespace {

template <class Exec>
struct FacesTest : testing::Test {};

TYPED_TEST_SUITE(FacesTest, StencilBackends);

/// `field`, with the ghost cells towards `neighbours` taken from its other side.
Field wrapped(Field field, const Triple& ghosts, const std::vector<Triple>& neighbours) {
  for_each_cell(field.all(), [&](int x, int y, int z) {
    Triple from{x, y, z};
    Triple way = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int inner = field.extent[axis] - 2 * ghosts[axis];
      way[axis] = from[axis] < ghosts[axis] ? -1 : from[axis] >= ghosts[axis] + inner ? 1 : 0;
      from[axis] -= way[axis] * inner;
    }
    for (const Triple& neighbour : neighbours) {
      if (way != neighbour) continue;
      field.at(x, y, z) = field.read(from[0], from[1], from[2]);
    }
  });
  return field;
}

TYPED_TEST(FacesTest, FillTheGhostsOfTheNamedNeighboursInAnyLayout) {
  using Exec = TypeParam;
  std::mt19937 random(5);
  const auto arrangement = [&] {
    Arrangement some{.step = 1 + int(random() % 4 / 3), .padding = int(random() % 3), .offset = 1};
    std::shuffle(some.axes.begin(), some.axes.end(), random);
    return some;
  };
  for (int round = 0; round < (is_emulated<Exec> ? 8 : 40); ++round) {
    Triple ghosts = 0;
    Triple extent = 0;
    for (int axis = 0; axis < 3; ++axis) {
      ghosts[axis] = int(random() % 6);
      extent[axis] = 3 * ghosts[axis] + int(random() % (round % 4 == 0 ? 40 : 4));
    }
    auto neighbours = round % 2 == 0 ? stencil::box_neighbours() : stencil::star_neighbours();
    std::shuffle(neighbours.begin(), neighbours.end(), random);
    if (round % 3 == 0) neighbours.resize(random() % neighbours.size());
    std::vector<Triple> opposites;
    opposites.reserve(neighbours.size());
    for (const Triple& way : neighbours) opposites.emplace_back(-way[0], -way[1], -way[2]);

    const Field first = Field::random(extent, random);
    const Field second = Field::random(extent, random);
    const Stored<Exec, float> u(first, arrangement());
    const Stored<Exec, float> v(second, arrangement());
    const stencil::Faces outgoing(u.view(), ghosts, opposites);
    const stencil::Faces incoming(u.view(), ghosts, neighbours);
    const auto buffer = to_device<Exec>(std::vector<float>(2 * outgoing.cells(), -1));
    stencil::pack_faces(Exec{}, outgoing, buffer, u.view(), v.view());
    stencil::unpack_faces(Exec{}, incoming, buffer, u.view(), v.view());
    ASSERT_EQ(u.cells(), wrapped(first, ghosts, neighbours).cells) << round;
    ASSERT_EQ(v.cells(), wrapped(second, ghosts, neighbours).cells) << round;
  }
}

// With the code in docs/stencils.md.
TEST(Faces, MakeOneMessageForEachNeighbourAndRefuseWhatDoesNotFit) {
  using Exec = Kokkos::DefaultExecutionSpace;
  using Volume = Kokkos::View<double***>;
  const Exec exec;
  const Volume u("u", 6, 7, 8);
  const Volume v("v", 6, 7, 8);
  Kokkos::deep_copy(v, 1.0);

  const stencil::Faces faces(u, 2, stencil::star_neighbours());  // Two ghost layers
  const Kokkos::View<double*> outgoing("outgoing", 2 * faces.cells());
  stencil::pack_faces(exec, faces, outgoing, u, v);
  const auto message = faces.message(outgoing, 1);  // For faces.direction(1)

  std::vector<double> expected(24, 0.0);
  expected.resize(48, 1.0);
  EXPECT_EQ(to_host(message), expected);
  EXPECT_EQ(message.data() - outgoing.data(), 48);

  const auto refused = [](const char* words) {
    return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(words));
  };
  const auto faces_of = [&](int ghosts, const std::vector<Triple>& neighbours) {
    return [=] { static_cast<void>(stencil::Faces(u, ghosts, neighbours)); };
  };
  EXPECT_THAT(faces_of(3, {{1, 0, 0}}), refused("needs 3 layers along axis 0, but only 0"));
  EXPECT_THAT(faces_of(4, {}), refused("do not fit"));
  EXPECT_THAT(faces_of(-1, {}), refused("ghost layers"));
  EXPECT_THAT(faces_of(1, {{0, 0, 0}}), refused("the volume itself"));
  EXPECT_THAT(faces_of(1, {{0, 2, 0}}), refused("must be -1, 0 or 1"));
  EXPECT_THAT(faces_of(1, {{0, 1, 1}, {0, 1, 1}}), refused("(0, 1, 1) is named twice"));
  const auto unpacking = [&](const Kokkos::View<double*>& buffer, const Volume& other) {
    return [=] { stencil::unpack_faces(exec, faces, buffer, u, other); };
  };
  EXPECT_THAT(unpacking(message, v), refused("has 48 elements, but must have exactly 104 for"));
  EXPECT_THAT(unpacking(outgoing, Volume("w", 6, 7, 9)), refused("a field has 6 x 7 x 9"));
  EXPECT_THAT(unpacking(outgoing, u), refused("two fields share memory"));
  EXPECT_THAT(unpacking(Kokkos::View<double*>(v.data(), outgoing.size()), v),
              refused("the buffer and a field share memory"));
}

}  // namespace
}  // namespace tilework::test
