// Histograms of vectors.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "executors.hpp"

namespace tilework::test::histograms {

using testing::ElementsAre;

template <class Exec>
struct VectorHistogram : testing::Test {};
TYPED_TEST_SUITE(VectorHistogram, EachExecutor);

TYPED_TEST(VectorHistogram, CountsIntegersAndSkipsThoseOutside) {
  std::minstd_rand random(1);
  for (const int bins : {1, 37, 4096, 9000, 70000}) {
    for (const int size : {0, 1, 255, 257, is_emulated<TypeParam> ? 9001 : 70001}) {
      std::vector<int> values(size), expected(bins);
      for (int& value : values) {
        value = int(random() % (bins + 2)) - 1;
        if (value >= 0 && value < bins) ++expected[value];
      }
      const auto counts = to_device<TypeParam>(std::vector<int>(bins, -1));
      histogram(TypeParam{}, to_device<TypeParam>(values), counts);
      EXPECT_EQ(to_host(counts), expected) << size << " values in " << bins << " bins";
    }
  }
}

using Exec = Kokkos::DefaultExecutionSpace;

TEST(VectorHistogramUsage, HoldsTheEndOfARangeOfFloatsButNotOfIntegers) {
  const ViewOn<Exec, std::uint64_t> counts("test", 4);
  const auto floats = to_device<Exec, float>({0.1F, 0.25F, 0.5F, 0.45F, NAN, 0.09F, 0.51F});
  histogram(Exec{}, floats, counts, 0.1, 0.5);
  EXPECT_THAT(to_host(counts), ElementsAre(1, 1, 0, 2));
  histogram(Exec{}, positions(100) - 50, counts, -6, 4);
  EXPECT_THAT(to_host(counts), ElementsAre(3, 2, 3, 2));
}

TEST(VectorHistogramUsage, PutsFloatsBesideEachEdgeOnTheRightSide) {
  constexpr int bins = 777;
  for (const auto& [low, high] : {std::pair(-0.3, 0.7), {1000.1, 1003.3}, {-3e38, 3e38}}) {
    std::vector<float> values;
    std::vector<std::uint64_t> expected(bins);
    for (int edge = 1; edge < bins; ++edge) {
      auto value = float(low + edge * (high - low) / bins);
      for (int step = 0; step < 9; ++step) value = std::nextafter(value, float(low));
      for (int step = 0; step < 19; ++step, value = std::nextafter(value, float(high))) {
        values.push_back(value);
        ++expected[int((value - low) * bins / (high - low))];
      }
    }
    const ViewOn<Exec, std::uint64_t> counts("test", bins);
    histogram(Exec{}, to_device<Exec>(values), counts, low, high);
    EXPECT_EQ(to_host(counts), expected) << "from " << low;
  }
}

TEST(VectorHistogramUsage, PutsIntegersOnAnEdgeAboveIt) {
  for (const int width : {1, 3, 49, 107}) {
    constexpr int bins = 333;
    std::vector<int> values(bins * width + 20);
    std::iota(values.begin(), values.end(), -17);
    const ViewOn<Exec, std::uint64_t> counts("test", bins);
    histogram(Exec{}, to_device<Exec>(values), counts, -7, bins * width - 7);
    EXPECT_THAT(to_host(counts), testing::Each(std::uint64_t(width)));
  }
}

TEST(VectorHistogramUsage, PutsWideIntegersJustBelowAnEdgeBelowIt) {
  constexpr std::uint64_t bins = 1 << 20;
  constexpr std::uint64_t high = UINT32_MAX;
  std::vector<std::uint32_t> last_of_each(bins);
  for (std::uint64_t bin = 0; bin < bins; ++bin) last_of_each[bin] = ((bin + 1) * high - 1) / bins;
  const ViewOn<Exec, int> counts("test", bins);
  histogram(Exec{}, to_device<Exec>(last_of_each), counts, 0, high);
  EXPECT_EQ(std::ranges::count(to_host(counts), 1), std::ptrdiff_t{bins});
}

TEST(VectorHistogramUsage, SkipsWhatIsNotFiniteAmongManyValues) {
  std::vector values(1000, 0.3F);
  values[10] = NAN;
  values[300] = INFINITY;
  values[600] = -INFINITY;
  const ViewOn<Exec, std::uint64_t> counts("test", 3);
  histogram(Exec{}, to_device<Exec>(values), counts, 0, 0.6);
  EXPECT_THAT(to_host(counts), ElementsAre(0, 997, 0));
}

TEST(VectorHistogramUsage, RefusesWhatItCannotCount) {
  const auto counts = to_device<Exec, int>({5, 6});
  const auto refusal = throws_about<std::invalid_argument>;
  EXPECT_THAT([&] { histogram(Exec{}, counts, counts); }, refusal("share memory"));
  EXPECT_THAT([&] { histogram(Exec{}, positions(3), counts, 1, 1); }, refusal("rising range"));
  EXPECT_THAT([&] { histogram(Exec{}, positions(std::size_t{1} << 31), counts); },
              refusal("these counts end at 2147483647"));
  EXPECT_THAT(to_host(counts), ElementsAre(5, 6));
}

}  // namespace tilework::test::histograms
