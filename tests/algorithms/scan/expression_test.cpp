// Scans of vector expressions, and of inputs whose type differs from the output's.
#include <gmock/gmock.h>
#include <tilework/containers.hpp>
#include <tilework/scan.hpp>
#include <tilework/vector.hpp>

#include "support.hpp"
#include "support/tool_events.hpp"

namespace tilework::test {
namespace {

using testing::ElementsAre;

template <class Exec>
struct ScanInputs : testing::Test {
  Exec exec;
  std::size_t size = is_emulated<Exec> ? 25'003 : 200'003;
  std::vector<int> x = random_keys(size, 2);
  std::vector<int> y = random_keys(size, 5);
};
using OneOfEach = Built<Kokkos::DefaultExecutionSpace, Untuned, EmulatedRdna>;
TYPED_TEST_SUITE(ScanInputs, OneOfEach);

TYPED_TEST(ScanInputs, MayBeExpressionsWithScalarsAndIndices) {
  const auto x = to_device<TypeParam>(this->x);
  const auto y = to_device<TypeParam>(this->y);
  const auto table = to_device<TypeParam>(std::vector{5, -7, 11});
  const auto three = Kokkos::subview(to_device<TypeParam>(std::vector{3}), 0);
  std::vector<int> expected(this->size);
  for (int i = 0, total = 0; i < std::ssize(expected); ++i) {
    expected[i] = total += 3 * this->x[i] * this->y[i] + std::array{5, -7, 11}[this->x[i]];
  }
  inclusive_scan(this->exec, three * x * y + indexed(table, x), y);
  EXPECT_TRUE(same(to_host(y), expected));
  EXPECT_THROW(inclusive_scan(this->exec, three * x * y + indexed(table, y), x), std::out_of_range);
  EXPECT_THROW(inclusive_scan(this->exec, three * x * y + indexed(y, x), y), std::invalid_argument);
}

struct IsSetIn {
  const int* flags;
  KOKKOS_FUNCTION bool operator()(std::int64_t i) const { return flags[i] != 0; }
};

TYPED_TEST(ScanInputs, MayBePositionsToSelectFrom) {
  const auto x = to_device<TypeParam>(this->x);
  const auto out = to_device<TypeParam>(this->y);
  std::vector<int> expected;
  for (int i = 0; i < std::ssize(this->x); ++i) {
    if (this->x[i] != 0) expected.push_back(i);
  }
  const std::size_t count = copy_if(this->exec, positions(this->size), out, IsSetIn{x.data()});
  EXPECT_TRUE(same(to_host(part(out, 0, count)), expected));
}

TYPED_TEST(ScanInputs, OfFloatsAreSummedBeforeTheyBecomeIntegers) {
  const auto halves = to_device<TypeParam>(std::vector(this->size, 0.5));
  const auto keys = to_device<TypeParam>(this->y);
  const auto out = to_device<TypeParam>(this->x);
  std::vector<int> whole(this->size), by_key(this->size), totals;
  for (int i = 0, run = 0; i < std::ssize(whole); ++i) {
    run = i > 0 && this->y[i] == this->y[i - 1] ? run + 1 : 1;
    if (run == 1) totals.emplace_back();
    whole[i] = (i + 1) / 2;
    totals.back() = by_key[i] = run / 2;
  }
  int total = 0;
  inclusive_scan(this->exec, halves, with_total(out, total));
  EXPECT_TRUE(same(to_host(out), whole));
  EXPECT_EQ(total, whole.back());
  inclusive_scan_by_key(this->exec, keys, halves, out);
  EXPECT_TRUE(same(to_host(out), by_key));
  const std::size_t runs =
      reduce_by_key(this->exec, keys, halves, to_device<TypeParam>(whole), out);
  EXPECT_TRUE(same(to_host(part(out, 0, runs)), totals));
}

TYPED_TEST(ScanInputs, MayBeImagesOfOneChannel) {
  using Space = typename TypeParam::execution_space;
  ImageF32<1, Space> halves;
  halves.upload(Space{}, std::vector(130 * 70, 0.5F), 130, 70);
  const ImageS32<1, Space> out(130, 70);
  for (const Along along : {Along::rows, Along::columns}) {
    inclusive_scan_2d(this->exec, along, halves, out);
    std::vector<int> sums;
    out.download(Space{}, sums);
    for (int i = 0; i < std::ssize(sums); ++i) {
      ASSERT_EQ(sums[i], (1 + (along == Along::rows ? i % 70 : i / 70)) / 2) << i;
    }
  }
}

struct Thirds {
  KOKKOS_FUNCTION double operator()(std::size_t i) const { return static_cast<double>(i % 3); }
};

TYPED_TEST(ScanInputs, MayBeGeneratedInShortAndLongTiles) {
  for (const std::size_t length : {1, 257, 20'001, (1 << 19) + 5}) {
    std::vector<double> expected(length);
    for (std::size_t i = 1; i < length; ++i) expected[i] = expected[i - 1] + Thirds{}(i);
    const auto out = to_device<TypeParam>(std::vector(length, -1.0));
    inclusive_scan(this->exec, generated(length, Thirds{}), out);
    EXPECT_TRUE(same(to_host(out), expected)) << length;
  }
}

TEST(Families, ComposeIntoOneKernel) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const auto x = to_device<Exec>(std::vector{1.0, 2.0, 3.0, 4.0});
  const auto out = to_device<Exec>(std::vector(4, 0.0));
  const ToolEvents events;
  EXPECT_EQ(dot(Exec{}, x, generated(4, Thirds{})), 8);
  inclusive_scan(Exec{}, sqrt(x * x), out);
  if (default_is_tuned()) {
    EXPECT_THAT(ToolEvents::kernels, ElementsAre("tilework::dot", "tilework::inclusive_scan"));
  }
  EXPECT_THAT(to_host(out), ElementsAre(1, 3, 6, 10));
}

struct CountedFraction {
  int* calls;

  KOKKOS_FUNCTION float operator()(std::size_t i) const {
    ++calls[i];
    return static_cast<float>(i % 1000) / 7;
  }
};

template <class Exec>
std::vector<float> scan_counting_calls(std::vector<int>& calls) {
  std::vector<float> sums(calls.size());
  const auto input = generated(calls.size(), CountedFraction{calls.data()});
  tilework::inclusive_scan(Exec{}, input, HostSpan<float>(sums.data(), sums.size()));
  return sums;
}

TEST(ScanOnCpus, ComputesTheTermsOfASumOnce) {
  if (!default_is_tuned()) GTEST_SKIP();
  for (const std::size_t size : {16385, 20000, 50001, 200003}) {
    std::vector<int> calls(size);
    const auto on_all_threads = scan_counting_calls<TunedHost>(calls);
    EXPECT_TRUE(same(calls, std::vector(size, 1))) << size;
    EXPECT_TRUE(same(on_all_threads, scan_counting_calls<Alone>(calls))) << size;
  }
}

TEST(ScanTotal, MustNotLieInAnOperand) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const auto x = to_device<Exec>(std::vector{1, 2, 3});
  EXPECT_THROW(inclusive_scan(Exec{}, x, with_total(x, Kokkos::subview(x, 0))),
               std::invalid_argument);
  EXPECT_THAT(to_host(x), ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace tilework::test
