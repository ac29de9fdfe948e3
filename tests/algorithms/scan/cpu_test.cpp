// The paths that only the CPU executor has: masks in vector registers, streaming, and strips.
#include <tilework/scan.hpp>

#include <cmath>

#include "support.hpp"

namespace tilework::test {
namespace {

using Host = TunedHost;

template <class T>
struct CpuIntegers : testing::Test {
  /// A little more than is worth streaming.
  static std::size_t streamed() { return cache_bytes() / 2 / sizeof(T) + 1001; }

  /// Calls `check(keys, values)` for runs of many lengths, and values whose sums wrap.
  template <class Check>
  static void for_runs(const Check& check) {
    const std::pair<std::size_t, unsigned> cases[] = {
        {64, 1}, {65, 2}, {191, 3}, {4'099, 20}, {70'001, 2}, {70'001, 60}, {100'003, 30'000}};
    for (const auto& [size, run] : cases) check(random_keys(size, run), random_values(size));
  }

  static std::vector<T> random_values(std::size_t size) {
    std::vector<T> values(size);
    T value = 1;
    for (T& each : values)
      each = value = static_cast<T>(std::uint64_t(value) * 0x5851f42d4c957f2d + 1);
    return values;
  }
};
using CpuIntegerTypes = testing::Types<std::int32_t, std::uint64_t>;
TYPED_TEST_SUITE(CpuIntegers, CpuIntegerTypes);

TYPED_TEST(CpuIntegers, AreSummedByKey) {
  using T = TypeParam;
  TestFixture::for_runs([](const std::vector<int>& keys, const std::vector<T>& values) {
    std::vector<T> inclusive;
    std::vector<T> exclusive;
    std::vector<T> totals;
    std::vector<int> firsts;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) {
        firsts.push_back(keys[i]);
        totals.push_back(0);
      }
      exclusive.push_back(Plus{}(totals.back(), T{7}));
      inclusive.push_back(totals.back() = Plus{}(totals.back(), values[i]));
    }
    const auto key = to_device<Host>(keys);
    const auto in = to_device<Host>(values);
    const auto out = to_device<Host>(values);
    const auto keys_out = to_device<Host>(std::vector<int>(firsts.size()));
    EXPECT_EQ(reduce_by_key(Host{}, key, in, keys_out, part(out, 0, totals.size())), totals.size());
    EXPECT_TRUE(same(to_host(keys_out), firsts));
    totals.insert(totals.end(), values.begin() + totals.size(), values.end());
    EXPECT_TRUE(same(to_host(out), totals));
    inclusive_scan_by_key(Host{}, key, in, out);
    EXPECT_TRUE(same(to_host(out), inclusive));
    exclusive_scan_by_key(Host{}, key, in, in, 7);
    EXPECT_TRUE(same(to_host(in), exclusive));
  });
}

struct TopByteBelow {
  unsigned limit;

  template <class T>
  KOKKOS_FUNCTION bool operator()(T value) const {
    return std::uint8_t(value >> (8 * sizeof(T) - 8)) < limit;
  }
};

TYPED_TEST(CpuIntegers, ArePartitionedAtEveryDensity) {
  const auto values = TestFixture::random_values(50'021);
  const auto in = to_device<Host>(values);
  for (const unsigned limit : {0, 4, 25, 128, 252, 256}) {
    std::vector<TypeParam> kept(values.size(), 99);
    auto others = kept;
    const auto selected = to_device<Host>(kept);
    const auto rejected = to_device<Host>(kept);
    std::ranges::partition_copy(values, kept.begin(), others.begin(), TopByteBelow{limit});
    tilework::partition(Host{}, in, selected, rejected, TopByteBelow{limit});
    EXPECT_TRUE(same(to_host(selected), kept)) << limit;
    EXPECT_TRUE(same(to_host(rejected), others)) << limit;
  }
}

template <class T>
using HostMatrix = Kokkos::View<T**, Kokkos::LayoutRight, Kokkos::HostSpace>;

TYPED_TEST(CpuIntegers, AreSummedAlongBothAxes) {
  using T = TypeParam;
  const std::size_t shapes[][2] = {
      {9'001, 1}, {20'011, 3}, {1'003, 15}, {2'003, 95},
      {601, 96},  {701, 131},  {37, 5'003}, {TestFixture::streamed() / 1'021 + 1, 1'021}};
  bool is_exclusive = false;
  for (const auto& [rows, columns] : shapes) {
    const auto values = TestFixture::random_values(rows * columns + 2);
    const auto in = to_device<Host>(values);
    const auto out = to_device<Host>(values);
    const HostMatrix<T> from(in.data() + 1, rows, columns);
    const HostMatrix<T> to(out.data() + 1, rows, columns);
    is_exclusive = !is_exclusive;
    for (const Along along : {Along::rows, Along::columns}) {
      is_exclusive ? exclusive_scan_2d(Host{}, along, from, to, 7)
                   : inclusive_scan_2d(Host{}, along, from, to);
      auto expected = values;
      std::vector<T> sums(std::max(rows, columns), is_exclusive ? 7 : 0);
      for (std::size_t i = 0; i < rows * columns; ++i) {
        T& sum = sums[along == Along::rows ? i / columns : i % columns];
        const T before = std::exchange(sum, Plus{}(sum, values[1 + i]));
        expected[1 + i] = is_exclusive ? before : sum;
      }
      EXPECT_TRUE(same(to_host(out), expected)) << rows << " x " << columns;
    }
  }
}

TYPED_TEST(CpuIntegers, AreSummedFromOneColumnIntoAnother) {
  using T = TypeParam;
  for (const std::size_t rows : {1, 15, 83, 16'385, 200'003}) {
    auto values = TestFixture::random_values(3 * rows);
    const auto memory = to_device<Host>(values);
    const auto column = [&](int index) {
      return Kokkos::subview(HostMatrix<T>(memory.data(), rows, 3), Kokkos::ALL, index);
    };
    exclusive_scan(Host{}, column(0), column(2), 7);
    inclusive_scan(Host{}, column(0), column(0));
    T sum = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      values[3 * row + 2] = Plus{}(sum, T{7});
      values[3 * row] = sum = Plus{}(sum, values[3 * row]);
    }
    EXPECT_TRUE(same(to_host(memory), values)) << rows;
  }
}

TEST(CpuFloats, HaveTheSameBitsAtAnyStride) {
  std::vector<float> values(100'003);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 0.1F * float(1 + i % 7);
  const auto packed = to_device<Host>(values);
  const HostMatrix<float> matrix("test", values.size(), 2);
  const auto column = Kokkos::subview(matrix, Kokkos::ALL, 1);
  inclusive_scan(Host{}, packed, column);
  inclusive_scan(Host{}, packed, packed);
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(column(i), packed(i)) << i;
}

TEST(CpuFloatsByKey, StayInTheirSegmentsAndDoNotDependOnTheThreads) {
  for (const unsigned run : {2, 50, 3'000, 50'000}) {
    const auto keys = random_keys(100'003, run);
    std::vector<float> values(keys.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = 0.1F * float(1 + i % 7);
    values[99'001] = INFINITY;
    const auto key = to_device<Host>(keys);
    const auto alone = to_device<Host>(values);
    const auto shared = to_device<Host>(values);
    const auto totals = to_device<Host>(values);
    reduce_by_key(Host{}, key, shared, to_device<Host>(keys), totals);
    exclusive_scan_by_key(Alone{}, key, alone, alone, 5);
    exclusive_scan_by_key(Host{}, key, shared, shared, 5);
    EXPECT_TRUE(same(to_host(shared), to_host(alone))) << run;

    const auto is_near = [](double a, double b) { return a == b || std::abs(a / b - 1) < 1e-4; };
    double sum = 0;
    for (std::size_t i = 0, segment = 0; i < keys.size(); ++i) {
      ASSERT_PRED2(is_near, shared(i), 5 + sum) << i;
      sum += values[i];
      if (i + 1 < keys.size() && keys[i + 1] == keys[i]) continue;
      ASSERT_PRED2(is_near, totals(segment++), std::exchange(sum, 0)) << i;
    }
  }
}

TEST(CpuColumns, OfFloatsNeitherStallNorDependOnTheThreads) {
  for (const std::size_t columns : {7, 21, 700}) {
    std::vector values(200'000 / columns * columns, 0.1F);
    std::fill_n(values.begin(), columns, 0x1p22F);  // Added to this, 0.1 is lost.
    const auto in = to_device<Host>(values);
    const auto alone = to_device<Host>(values);
    const std::size_t rows = values.size() / columns;
    const HostMatrix<float> matrix(in.data(), rows, columns);
    inclusive_scan_2d(Alone{}, Along::columns, matrix,
                      HostMatrix<float>(alone.data(), rows, columns));
    inclusive_scan_2d(Host{}, Along::columns, matrix, matrix);
    EXPECT_TRUE(same(to_host(in), to_host(alone))) << columns;
    EXPECT_NEAR(matrix(rows - 1, 0) - 0x1p22F, 0.1 * double(rows - 128), 13 + 0.002 * double(rows));
  }
}

}  // namespace
}  // namespace tilework::test
