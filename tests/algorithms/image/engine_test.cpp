// Users' functors and chains on each executor.
#include <cmath>

#include "oracle.hpp"
#include "subject.hpp"
#include "support/tool_events.hpp"

namespace tilework::test::image_engine {

using oracle::At;
using oracle::In;

template <class Exec>
struct ImageEngine : testing::Test {};
TYPED_TEST_SUITE(ImageEngine, Executors);

TYPED_TEST(ImageEngine, FusedAndStagedChainsApplyTheBorderAtEveryStage) {
  const auto chain = image::median<3>() | image::gaussian<5>() | image::sobel_magnitude();
  const auto reference =
      oracle::then(oracle::then(oracle::median(3), oracle::gaussian(5, 0, In::bytes)),
                   oracle::sobel_magnitude());
  expect_matches(subject<TypeParam, u8>(chain), reference);
  expect_matches(subject<TypeParam, u8>(image::staged(chain)), reference);
}

TEST(ImageFusion, TakesOneKernelAndNoImageInBetween) {
  using Exec = Kokkos::DefaultExecutionSpace;
  if (!default_is_tuned()) GTEST_SKIP() << "this executor does not fuse";
  const Placed<Exec, u8> in(300, 200);
  const Placed<Exec, u8> out(300, 200);
  const auto count = [&](const auto& chain) {
    release_scratch();
    const ToolEvents events;
    image::apply(Exec{}, in.view, out.view, chain);
    EXPECT_EQ(ToolEvents::allocations.empty(), ToolEvents::kernels.size() == 1);
    const int images = static_cast<int>(ToolEvents::held_bytes / (300 * 200));
    return std::pair<int, int>(ToolEvents::kernels.size(), images);
  };
  const auto chain = image::median<3>() | image::gaussian<5>() | image::sobel_magnitude();
  EXPECT_EQ(count(chain), std::pair(1, 0));
  EXPECT_EQ(count(image::staged(chain)), std::pair(3, 2));
}

TYPED_TEST(ImageEngine, CutsAtGlobalAndShrinkingOperators) {
  expect_matches(subject<TypeParam, u8>(image::median<3>() | image::equalize() | image::pyr_down() |
                                        image::median<3>()),
                 oracle::then(oracle::then(oracle::median(3), oracle::equalize()),
                              oracle::then(oracle::pyr_down(), oracle::median(3))));
}

/// Mixes the channels, the axes and the coordinates.
struct Lopsided : image::Local<2, 1> {
  static constexpr int channels = 3;

  template <class Window>
  KOKKOS_FUNCTION image::Pixel<int, 2> operator()(const Window& w) const {
    return {{w(-2, 1)[0] - w(1, 0)[2] + 3 * w.column(), w(2, -1)[1] + 5 * w.row()}};
  }
};

const Reference lopsided = oracle::windowed(2, 2, [](const At& at, int row, int column, int c) {
  return c == 0 ? at(-2, 1, 0) - at(1, 0, 2) + 3 * column : at(2, -1, 1) + 5 * row;
});

TYPED_TEST(ImageEngine, FunctorsSeeChannelsAndCoordinates) {
  expect_matches(subject<TypeParam, u8, 3, i16, 2>(Lopsided{} | image::erode<3>()),
                 oracle::then(lopsided, oracle::erode(3)));
}

template <class Radii>
struct FarCorners : Radii {
  static constexpr bool per_channel = true;

  template <class Window>
  KOKKOS_FUNCTION int operator()(const Window& w) const {
    return w(-this->radius_x, this->radius_y) - 2 * w(this->radius_x, -this->radius_y);
  }
};

Reference far_corners(int x, int y) {
  return oracle::windowed(std::max(x, y), 2, [=](const At& at, int, int, int c) {
    return at(-x, y, c) - 2 * at(x, -y, c);
  });
}

TYPED_TEST(ImageEngine, LargeRadii) {
  expect_matches(subject<TypeParam, u8, 2, i32>(FarCorners<image::Local<21, 5>>{}),
                 far_corners(21, 5));
  for (const auto& [x, y] : {std::pair{0, 0}, {3, 9}, {150, 2}}) {
    expect_matches(subject<TypeParam, u8, 2, i32>(FarCorners<image::RuntimeLocal>{{x, y}}),
                   far_corners(x, y));
  }
}

struct SumAndDifference : image::Local<1> {
  template <class Left, class Right>
  KOKKOS_FUNCTION image::Pixel<float, 3> operator()(const Left& a, const Right& b) const {
    return {{a(-1, 0) + b(0, 1)[0], a(0, -1) - b(1, 1)[1], b(0, 0)[0]}};
  }
};

TYPED_TEST(ImageEngine, SeveralInputsAndOutputs) {
  const Picture a = random_picture(37, 301, 1, range_of<u8>);
  const Picture b = random_picture(37, 301, 2, {-300, 300, true});
  const Placed<TypeParam, u8> first(a, Placement::aligned);
  const Placed<TypeParam, float, 2> second(b, Placement::shifted);
  const Placed<TypeParam, i16, 2> pair(37, 301);
  const Placed<TypeParam, u8> rest(37, 301, Placement::planar);
  image::apply(TypeParam{}, image::zip(first.view, second.view), image::zip(pair.view, rest.view),
               SumAndDifference{}, {.border = image::Border::wrap});
  Picture expected_pair{37, 301, 2};
  Picture expected_rest{37, 301};
  for (int y = 0; y < 37; ++y) {
    for (int x = 0; x < 301; ++x) {
      expected_pair(y, x, 0) = a(y, (x + 300) % 301) + b((y + 1) % 37, x, 0);
      expected_pair(y, x, 1) = a((y + 36) % 37, x) - b((y + 1) % 37, (x + 1) % 301, 1);
      expected_rest(y, x) = b(y, x, 0);
    }
  }
  EXPECT_EQ(difference(pair.picture(), expected_pair, range_of<i16>), "");
  EXPECT_EQ(difference(rest.picture(), expected_rest, range_of<u8>), "");
}

/// Copies between a picture and a View of LayoutLeft whose channels are counted at run time.
template <class Exec, class T, class Out, class Op>
Subject in_layout_left(const Op& op, int channels) {
  return {range_of<T>, range_of<Out>, channels,
          [op](const Picture& in, const Picture& shape, Placement, const image::Options& options) {
            using Space = typename Exec::execution_space;
            const auto strides = [](const Picture& p) {
              return Strides{0, 1, std::size_t(p.rows), std::size_t(p.rows) * p.columns,
                             p.values.size()};
            };
            const auto view = [](const auto& memory, const Picture& p) {
              using Left = Kokkos::View<detail::value_of<decltype(memory)>***, Kokkos::LayoutLeft,
                                        typename Space::memory_space>;
              return Left(memory.data(), p.rows, p.columns, p.channels);
            };
            const auto values = laid_out(in, strides(in));
            const auto source = to_device<Space>(std::vector<T>(values.begin(), values.end()));
            const auto target = to_device<Space>(std::vector<Out>(shape.values.size()));
            image::apply(Exec{}, view(source, in), view(target, shape), op, options);
            const auto result = to_host(target);
            Picture out{shape.rows, shape.columns, shape.channels};
            for (std::size_t i = 0; i < result.size(); ++i) {
              out(i % out.rows, i / out.rows % out.columns, i / out.rows / out.columns) = result[i];
            }
            return out;
          }};
}

TYPED_TEST(ImageEngine, LayoutLeftGivesTheSameResults) {
  const std::vector<double> weights{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  expect_matches(
      in_layout_left<TypeParam, u8, i32>(
          Lopsided{} | image::erode<3>() | image::correlate(weights, 5), 3),
      oracle::then(oracle::then(lopsided, oracle::erode(3)), oracle::correlation(weights, 5)));
}

TYPED_TEST(ImageEngine, LayoutLeftGoesPlaneByPlane) {
  expect_matches(in_layout_left<TypeParam, u8, u8>(image::median<3>(), 3), oracle::median(3));
}

TEST(ImageLayoutLeft, RefusesOtherChannelsAndWorksInPlace) {
  using Exec = Kokkos::DefaultExecutionSpace;
  using Left = Kokkos::View<u8***, Kokkos::LayoutLeft>;
  const Picture in = random_picture(21, 35, 2, range_of<u8>);
  const Placed<Exec, u8, 2> placed(in);
  const Left three("three", 21, 35, 3);
  const auto planes = [&](int first) {
    return Left(three.data() + first * three.stride(2), 21, 35, 2);
  };
  Kokkos::deep_copy(planes(0), placed.view);
  EXPECT_THROW(image::apply(Exec{}, planes(0), three, image::median<3>()), std::invalid_argument);
  // The first plane of the output is the second of the input.
  image::apply(Exec{}, planes(0), planes(1), image::median<3>());
  Kokkos::deep_copy(placed.view, planes(1));
  EXPECT_EQ(placed.picture().values, oracle::median(3)(in, {}).values);
}

TYPED_TEST(ImageEngine, WideImagesJoinAcrossStrips) {
  const Picture in = random_picture(5, 16500, 1, range_of<u8>);
  const auto chain = image::median<3>() | image::gaussian<5>() | image::sobel_magnitude();
  const auto reference =
      oracle::then(oracle::then(oracle::median(3), oracle::gaussian(5, 0, In::bytes)),
                   oracle::sobel_magnitude());
  for (const auto border : {image::Border::reflect101, image::Border::wrap}) {
    EXPECT_EQ(difference(subject<TypeParam, u8>(chain).run(in, in, Placement::tight, {border}),
                         reference(in, {border}), range_of<u8>),
              "");
  }
}

/// Runs `op` on bytes whose rows lie so far apart that a CPU takes them for a huge image.
template <int Channels, class Op>
void expect_matches_in_far_rows(const Op& op, const Reference& reference) {
  constexpr std::size_t pitch = (4 << 20) + 1;
  const Picture in = random_picture(9, 2101, Channels, range_of<u8>);
  const Picture expected = reference(in, {});
  std::vector<u8> source(in.rows * pitch);
  std::vector<u8> target(expected.rows * pitch);
  const auto view = [](std::vector<u8>& bytes, const Picture& shape) {
    return Kokkos::View<u8** [Channels], Kokkos::LayoutStride, Kokkos::HostSpace>(
        bytes.data(),
        Kokkos::LayoutStride(shape.rows, pitch, shape.columns, Channels, Channels, 1));
  };
  const auto place = [](std::size_t i, const Picture& shape) {
    const std::size_t row = std::size_t(shape.columns) * Channels;
    return i / row * pitch + i % row;
  };
  for (std::size_t i = 0; i < in.values.size(); ++i) source[place(i, in)] = u8(in.values[i]);
  image::apply(Kokkos::DefaultHostExecutionSpace{}, view(source, in), view(target, expected), op);
  Picture result = expected;
  for (std::size_t i = 0; i < result.values.size(); ++i)
    result.values[i] = target[place(i, result)];
  EXPECT_EQ(difference(result, expected, range_of<u8>), "");
}

TEST(ImageEngineCalls, RowsThatAreFetchedAheadJoinAcrossChunks) {
  expect_matches_in_far_rows<1>(image::gaussian<5>(), oracle::gaussian(5, 0, In::bytes));
  expect_matches_in_far_rows<3>(image::gaussian<5>(), oracle::gaussian(5, 0, In::bytes));
  expect_matches_in_far_rows<1>(image::pyr_down(), oracle::pyr_down());
  expect_matches_in_far_rows<3>(image::pyr_down(), oracle::pyr_down());
}

TEST(ImageEngineCalls, MeansOfIntegersNeedNoExchangeInLayoutLeft) {
  using Exec = Kokkos::DefaultExecutionSpace;
  expect_matches(in_layout_left<Exec, u8, u8>(image::gaussian<5>(), 2),
                 oracle::gaussian(5, 0, In::bytes));
}

}  // namespace tilework::test::image_engine
