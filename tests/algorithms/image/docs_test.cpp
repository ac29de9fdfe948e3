// The code of docs/images.md.
#include <tilework/containers.hpp>

#include "oracle.hpp"
#include "subject.hpp"

namespace tilework::test::image_docs {

using DocsExec = Kokkos::DefaultExecutionSpace;

TEST(ImageDocs, ChainOnContainers) {
  const DocsExec exec;
  const Picture in = random_picture(50, 64, 3, range_of<u8>);
  Image<u8, 3> photo(50, 64);
  Image<u8, 1> outline(50, 64);
  image::apply(exec, Placed<DocsExec, u8, 3>(in).view, photo, image::Cut{});

  const auto edges = image::grey() | image::gaussian<5>() | image::sobel_magnitude();
  image::apply(exec, photo, outline, edges, {.border = image::Border::reflect101});

  const Placed<DocsExec, u8> out(50, 64);
  image::apply(exec, photo, out.view, image::grey());
  const auto reference =
      oracle::then(oracle::gaussian(5, 0, oracle::In::bytes), oracle::sobel_magnitude());
  const Picture expected = reference(out.picture(), {image::Border::reflect101});
  image::apply(exec, outline, out.view, image::Cut{});
  EXPECT_EQ(difference(out.picture(), expected, range_of<u8>), "");
}

TEST(ImageDocs, HalvesJoinExactly) {
  const DocsExec exec;
  const Picture in = random_picture(50, 64, 1, range_of<u8>);
  const Placed<DocsExec, u8> source(in);
  const Placed<DocsExec, i16> out(50, 64);
  const auto whole = source.view;
  const auto left = Kokkos::subview(out.view, Kokkos::ALL, std::pair{0, 40}, 0);
  const auto right = Kokkos::subview(out.view, Kokkos::ALL, std::pair{40, 64}, 0);

  image::apply(exec, whole, left, image::prewitt_x(), {.interior = image::Rect{0, 0, 40, 50}});
  image::apply(exec, whole, right, image::prewitt_x(), {.interior = image::Rect{40, 0, 24, 50}});

  EXPECT_EQ(out.picture().values,
            oracle::correlation({-1, 0, 1, -1, 0, 1, -1, 0, 1}, 3)(in, {}).values);
}

struct Sharpen : image::Local<1> {
  static constexpr bool per_channel = true;

  template <class Window>
  KOKKOS_FUNCTION auto operator()(const Window& w) const {
    return 5 * w(0, 0) - w(-1, 0) - w(1, 0) - w(0, -1) - w(0, 1);
  }
};

TEST(ImageDocs, OwnOperator) {
  expect_matches(subject<DocsExec, u8, 3>(Sharpen{}),
                 oracle::correlation({0, -1, 0, -1, 5, -1, 0, -1, 0}, 3));
}

template <class View>
struct Diagonal {
  image::GlobalWindow<u8> source;
  image::ConstantWindow<int, 3, 1> taps;
  View out;
  int columns;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int row = team.league_rank();
    auto tile = image::tile_window(team, source, {-1, row - 1, columns + 2, 3});
    for (int column = team.team_rank(); column < columns; column += team.team_size()) {
      tile.move_to(column, row);
      out(row, column) = taps(-1, 0) * tile(-1, -1) + taps(1, 0) * tile(1, 1);
    }
  }
};

TEST(ImageDocs, WindowsInOwnKernel) {
  const Picture in = random_picture(9, 70, 1, range_of<u8>);
  const Placed<DocsExec, u8> source(in, Placement::shifted);
  const Placed<DocsExec, i32> target(9, 70);
  auto out = Kokkos::subview(target.view, Kokkos::ALL, Kokkos::ALL, 0);
  const Diagonal<decltype(out)> kernel{
      image::global_window(source.view, image::Border::reflect101),
      image::constant_window(image::Coefficients<int, 3, 1>{{{2, 0, -3}}}), out, 70};
  Kokkos::TeamPolicy<DocsExec> policy(9, Kokkos::AUTO);
  Kokkos::parallel_for(policy.set_scratch_size(0, Kokkos::PerTeam(image::tile_bytes<u8>(72, 3))),
                       kernel);
  EXPECT_EQ(
      target.picture().values,
      oracle::correlation({2, 0, 0, 0, 0, 0, 0, 0, -3}, 3)(in, {image::Border::reflect101}).values);
}

TEST(ImageDocs, WindowAccess) {
  auto window = image::constant_window(image::Coefficients<int, 3, 2>{{{1, 2, 3}, {4, 5, 6}}});
  EXPECT_EQ(window(0, 0), 5);
  EXPECT_EQ(window.at(3, 0), 3);
  EXPECT_EQ(window[3], 4);
  window.move_to(0, 0);
  EXPECT_EQ(window(1, -1), 2);
}

}  // namespace tilework::test::image_docs
