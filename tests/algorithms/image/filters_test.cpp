// The local operators against OpenCV.
#include "oracle.hpp"
#include "subject.hpp"

namespace tilework::test {
namespace {

using oracle::In;

template <class Exec>
struct ImageFilters : testing::Test {};
TYPED_TEST_SUITE(ImageFilters, TunedExecutors);

TYPED_TEST(ImageFilters, GaussianOfBytesIsExact) {
  for (const int size : {3, 5, 7}) {
    expect_matches(subject<TypeParam, u8>(image::gaussian(size)),
                   oracle::gaussian(size, 0, In::bytes));
  }
}

TYPED_TEST(ImageFilters, GaussianOfAnySizeAndSigma) {
  for (const auto& [size, sigma] : {std::pair{1, 0.0}, {5, 2.5}, {13, 0.0}, {81, 20.0}}) {
    expect_matches(subject<TypeParam, u8>(image::gaussian(size, sigma)),
                   oracle::gaussian(size, sigma, In::doubles), 0.51);
  }
}

TYPED_TEST(ImageFilters, Grey) {
  expect_matches(subject<TypeParam, u8, 3, u8, 1>(image::grey()), oracle::grey_of_bytes());
  expect_matches(subject<TypeParam, u8, 4, u8, 1>(image::grey()), oracle::grey_of_bytes());
  expect_matches(subject<TypeParam, u16, 4, u16, 1>(image::grey()), oracle::grey(), 0.51);
}

TEST(ImageGrey, OfWiderTypes) {
  using Exec = Kokkos::DefaultExecutionSpace;
  expect_matches(subject<Exec, u16, 3, u16, 1>(image::grey()), oracle::grey(), 0.51);
  expect_matches(subject<Exec, float, 3, float, 1>(image::grey()), oracle::grey(), 1e-6);
  expect_matches(subject<Exec, float, 4, float, 1>(image::grey()), oracle::grey(), 1e-6);
}

TYPED_TEST(ImageFilters, Derivatives) {
  expect_matches(subject<TypeParam, u8, 1, i16>(image::sobel_x()), oracle::sobel(1, 0));
  expect_matches(subject<TypeParam, u16, 1, i32>(image::scharr_y()), oracle::scharr(0, 1));
  expect_matches(subject<TypeParam, u8, 3, i16>(image::laplacian()), oracle::laplacian());
  expect_matches(subject<TypeParam, i32, 1, double>(image::prewitt_x()),
                 oracle::correlation({-1, 0, 1, -1, 0, 1, -1, 0, 1}, 3));
}

TYPED_TEST(ImageFilters, Morphology) {
  for (const int size : {1, 3, 5, 7, 9, 11, 33}) {
    expect_matches(subject<TypeParam, u8>(image::erode(size)), oracle::erode(size));
  }
  expect_matches(subject<TypeParam, float, 3>(image::dilate(9)), oracle::dilate(9));
}

TYPED_TEST(ImageFilters, Median) {
  for (const int size : {3, 5}) {
    expect_matches(subject<TypeParam, u8>(image::median(size)), oracle::median(size));
  }
  expect_matches(subject<TypeParam, float, 3>(image::median<3>()), oracle::median(3));
}

/// A network that is right for all windows of zeros and ones is right for all windows.
TEST(ImageMedian, NetworkIsRightForEveryBinaryWindowOfSortedColumns) {
  for (int code = 0; code < 6 * 6 * 6 * 6 * 6; ++code) {
    image::Coefficients<u8, 5, 5> bits{};
    int total = 0;
    for (int x = 0, rest = code; x < 5; ++x, rest /= 6) {
      for (int y = 0; y < rest % 6; ++y) total += bits.value[y][x] = 1;
    }
    const auto window = image::constant_window(bits);
    ASSERT_EQ(image::median<5>().for_type<u8>()(window), total > 12) << code;
  }
}

TYPED_TEST(ImageFilters, Correlation) {
  const std::vector<double> weights{1, -2, 3, 0.5, 4, 0, 2, -1, 0.25, 7, 1, 1, -3, 2, 9};
  const image::Coefficients<float, 5, 3> fixed{
      {{1, -2, 3, 0.5, 4}, {0, 2, -1, 0.25, 7}, {1, 1, -3, 2, 9}}};
  expect_matches(subject<TypeParam, u8, 1, i16>(image::correlate(fixed)),
                 oracle::correlation(weights, 5));
  expect_matches(subject<TypeParam, u8, 2, float>(image::correlate(weights, 3)),
                 oracle::correlation(weights, 3));
  expect_matches(
      subject<TypeParam, u8, 2, float>(image::correlate_separable({1, 2, -4}, {3, 0, 1, 2, 5})),
      oracle::correlation({3, 6, -12, 0, 0, 0, 1, 2, -4, 2, 4, -8, 5, 10, -20}, 3));
}

TYPED_TEST(ImageFilters, CorrelationLongerThanOneUpload) {
  std::vector<double> across(601);
  across[299] = 2;
  across[600] = 1;
  const Picture in{1, 3, 2, {1, 2, 3, 4, 5, 6}};
  const Subject shifts = subject<TypeParam, u8, 2, float>(image::correlate_separable(across, {1}));
  EXPECT_EQ(shifts.run(in, in, Placement::tight, {}).values,
            (std::vector<double>{7, 10, 7, 10, 11, 14}));
}

TYPED_TEST(ImageFilters, Halving) {
  expect_matches(subject<TypeParam, u8>(image::pyr_down()), oracle::pyr_down());
  expect_matches(subject<TypeParam, u8, 3>(image::pyr_down()), oracle::pyr_down());
  expect_matches(subject<TypeParam, float>(image::halve_nearest()), oracle::halved(oracle::box(1)),
                 1e-12);
  expect_matches(subject<TypeParam, i16, 2>(image::halve_mean()),
                 oracle::halved(oracle::correlation({0, 0, 0, 0, 0.25, 0.25, 0, 0.25, 0.25}, 3)),
                 0.5);
}

TYPED_TEST(ImageFilters, HarrisResponse) {
  expect_matches(subject<TypeParam, u8, 1, float>(image::harris()), oracle::harris(255), 1e-6);
}

}  // namespace
}  // namespace tilework::test
