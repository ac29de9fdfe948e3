// Medians of 7 and more, against OpenCV for bytes and a sort of each window for other types.
#include <gmock/gmock.h>

#include <algorithm>

#include "oracle.hpp"
#include "subject.hpp"

namespace tilework::test {
namespace {

template <class Exec>
struct ImageLargeMedian : testing::Test {};
TYPED_TEST_SUITE(ImageLargeMedian, Executors);

Reference median_by_sorting(int channels) {
  return oracle::windowed(3, channels, [](const oracle::At& at, int, int, int channel) {
    double values[49];
    for (int i = 0; i < 49; ++i) values[i] = at(i % 7 - 3, i / 7 - 3, channel);
    std::nth_element(values, values + 24, values + 49);
    return values[24];
  });
}

/// A few small pictures, since the plain executor and the emulator take long over large windows.
void expect_medians(const Subject& median, const Reference& reference, int turn) {
  for (const auto& [rows, columns] : {std::pair{3, 2}, {35, 37}}) {
    const Picture in = random_picture(rows, columns, median.channels, median.input);
    const image::Options options{static_cast<image::Border>(++turn % 5), 7};
    const Picture result = median.run(in, in, static_cast<Placement>(turn % 4), options);
    ASSERT_EQ(result.values, reference(in, options).values) << rows << " rows, turn " << turn;
  }
}

TYPED_TEST(ImageLargeMedian, OfBytesInEverySize) {
  // The emulator takes one size for each of the GPU's kernels.
  for (int size = 1; size <= 31; size += 2) {
    if (is_emulated<TypeParam> && size != 9 && size % 8 != 7) continue;
    SCOPED_TRACE(size);
    expect_medians(subject<TypeParam, u8>(image::median(size)), oracle::median(size), size / 2);
  }
}

TEST(ImageLargeMedianCalls, OfBytesWithEveryBorderAndInterior) {
  using Exec = Kokkos::DefaultExecutionSpace;
  expect_matches(subject<Exec, u8>(image::median<31>()), oracle::median(31));
  expect_matches(subject<Exec, u8, 3>(image::median<7>()), oracle::median(7));
}

TYPED_TEST(ImageLargeMedian, OfOtherTypes) {
  expect_medians(subject<TypeParam, i16, 2>(image::median(7)), median_by_sorting(2), 0);
  expect_medians(subject<TypeParam, float>(image::median(7)), median_by_sorting(1), 2);
}

TEST(ImageLargeMedianCalls, OfDoubles) {
  expect_medians(subject<Kokkos::DefaultExecutionSpace, double>(image::median(7)),
                 median_by_sorting(1), 4);
}

TEST(ImageLargeMedianCalls, OnlyBytesGoBeyondSeven) {
  const Picture in{4, 4};
  const Subject median = subject<Kokkos::DefaultExecutionSpace, float>(image::median(9));
  EXPECT_THAT([&] { median.run(in, in, Placement::tight, {}); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("only uint8_t")));
}

}  // namespace
}  // namespace tilework::test
