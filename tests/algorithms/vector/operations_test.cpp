// Tests of the named operations, of gather and scatter, and of containers as operands.
#include <tilework/containers.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>

#include "executors.hpp"
#include "support/tool_events.hpp"

namespace tilework::test {
namespace {

using testing::ElementsAre;

struct Square {
  KOKKOS_INLINE_FUNCTION double operator()(double x) const { return x * x; }
};

TEST(Operations, DoWhatTheirNamesSay) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const Exec exec;
  const auto x = to_device<Exec>(std::vector<double>{3, -4});
  const auto y = to_device<Exec>(std::vector<double>{6, 2});
  const auto z = to_device<Exec>(std::vector<double>{0, 0});
  const auto expect = [&](double first, double second) {
    EXPECT_THAT(to_host(z), ElementsAre(first, second));
  };
  fill(exec, z, 7), expect(7, 7);
  copy(exec, x, z), expect(3, -4);
  scale(exec, 2.0, z), expect(6, -8);
  axpy(exec, 0.5, y, z), expect(9, -7);
  axpby(exec, 2.0, x, -1.0, z), expect(-3, -1);
  add(exec, x, y, z), expect(9, -2);
  subtract(exec, x, y, z), expect(-3, -6);
  multiply(exec, x, z, z), expect(-9, 24);
  divide(exec, x, y, z), expect(0.5, -2);
  transform(exec, x, z, Square{}), expect(9, 16);
  EXPECT_EQ(std::tuple(dot(exec, x, y), sum(exec, x)), std::tuple(10, -1));
  EXPECT_EQ(std::tuple(norm1(exec, x), norm2(exec, x), norm_max(exec, x)), std::tuple(7, 5, 4));
  EXPECT_EQ(std::tuple(minimum(exec, x).index, maximum(exec, x).value), std::tuple(1U, 3));

  fill(exec, z, std::numeric_limits<double>::quiet_NaN());
  axpby(exec, 1.0, x, 0.0, z);
  EXPECT_THAT(to_host(z), testing::Each(testing::IsNan()));
}

template <class Exec>
struct Indices : testing::Test {
  Exec exec;
  Kokkos::View<int, typename Exec::memory_space> status{"status"};

  static auto vector(const std::vector<double>& values) { return to_device<Exec>(values); }
  static auto indices(const std::vector<std::int64_t>& values) { return to_device<Exec>(values); }
};
TYPED_TEST_SUITE(Indices, EachExecutor);

TYPED_TEST(Indices, GatherScatterAndAddMatchPlainLoops) {
  constexpr std::size_t size = 10'007;
  const auto values = small_numbers<double>(size, 1);
  std::vector<std::int64_t> order(size), bins(size);
  std::vector<double> permuted(size), totals(19, 1);
  for (std::size_t i = 0; i < size; ++i) {
    order[i] = static_cast<std::int64_t>(i * 5003 % size);
    bins[i] = order[i] % 19;
    permuted[i] = values[order[i]];
    totals[bins[i]] += values[i];
  }
  const auto x = this->vector(values);
  const auto y = this->vector(std::vector<double>(size));
  const auto z = this->vector(std::vector<double>(size));
  const auto sums = this->vector(std::vector<double>(19, 1));
  gather(this->exec, x, this->indices(order), y);
  scatter(this->exec, y, this->indices(order), z);
  scatter_add(this->exec, x, this->indices(bins), sums, this->status);
  EXPECT_EQ(to_host(y), permuted);
  EXPECT_EQ(to_host(z), values);
  EXPECT_EQ(to_host(sums), totals);
  EXPECT_THAT(to_host(this->status), ElementsAre(0));
}

TYPED_TEST(Indices, OutOfRangeTouchNothingAndAreReported) {
  const auto guarded = this->vector({-1, 10, 20, 30, -1});
  const auto table = part(guarded, 1, 3);
  const auto x = this->vector({7, 7});
  for (const std::int64_t bad : {std::int64_t{3}, std::int64_t{-1}, std::int64_t{1} << 32}) {
    const auto places = this->indices({bad, 1});
    const auto words = "the index " + std::to_string(bad) + " is outside an array of extent 3";
    const auto reported = throws_about<std::out_of_range>(words.c_str());
    EXPECT_THAT([&] { gather(this->exec, table, places, x); }, reported);
    EXPECT_THAT(to_host(x), ElementsAre(0, 20));
    EXPECT_THAT([&] { scatter(this->exec, x, places, table); }, reported);
    EXPECT_THAT(to_host(guarded), ElementsAre(-1, 10, 20, 30, -1));
  }
  gather(this->exec, table, this->indices({2, 0}), x);
  scatter_add(this->exec, x, this->indices({0, 3}), table, this->status);
  EXPECT_THAT(to_host(guarded), ElementsAre(-1, 40, 20, 30, -1));
  EXPECT_THAT(to_host(this->status), ElementsAre(1));
}

TEST(IndicesOfALongGather, AreEachChecked) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const auto table = to_device<Exec>(std::vector<double>{10, 20, 30});
  for (const int bad : {3, -1, std::numeric_limits<int>::min()}) {
    std::vector places(1000, 2);
    std::vector expected(1000, 30.0);
    places[333] = bad;
    expected[333] = 0;
    const auto out = to_device<Exec>(std::vector(1000, -1.0));
    EXPECT_THROW(gather(Exec{}, table, to_device<Exec>(places), out), std::out_of_range);
    EXPECT_EQ(to_host(out), expected);
  }
}

TYPED_TEST(Indices, IntoTheirOwnSourceAreRefused) {
  const auto x = this->vector({10, 20, 30});
  const auto order = this->indices({2, 0, 1});
  const auto refused = throws_about<std::invalid_argument>("share memory");
  EXPECT_THAT([&] { gather(this->exec, x, order, x); }, refused);
  EXPECT_THAT([&] { scatter(this->exec, x, order, x); }, refused);
  EXPECT_THAT(to_host(x), ElementsAre(10, 20, 30));
}

template <class Exec>
struct ContainerOperands : testing::Test {};
TYPED_TEST_SUITE(ContainerOperands, Backends);

TYPED_TEST(ContainerOperands, StayInStepWithTheHostThroughResultsAndErrors) {
  const TypeParam exec;
  Vector<double> x{1, 2, 3};
  Vector<double> y{10, 20, 30};
  const Buffer<double, typename TypeParam::memory_space> z(3);
  axpy(exec, 2.0, x, y);
  EXPECT_EQ(y.get(2), 36);
  x[0] = 5;
  copy(exec, y, z);
  copy(exec, z.subrange(1, 2), x.subrange(1, 2));
  EXPECT_THAT(to_host(x.host_read()), ElementsAre(5, 24, 36));

  y[1] = -1;
  EXPECT_THROW(copy(exec, x.subrange(0, 2), y), std::invalid_argument);
  EXPECT_THROW(copy(exec, y.subrange(0, 2), y.subrange(1, 2)), std::invalid_argument);
  EXPECT_THAT(to_host(y.host_read()), ElementsAre(12, -1, 36));
}

TEST(KokkosTools, SeeOneKernelForACallAndNoFenceWithoutAValue) {
  if (!default_is_tuned()) GTEST_SKIP() << "the plain executor takes several kernels";
  using Exec = Kokkos::DefaultExecutionSpace;
  const Exec exec;
  const ViewOn<Exec, double> x("x", 100'000);
  const Kokkos::View<double> total("total");
  const auto normalise = [&] {
    evaluate(exec, assign(x, x + 1), assign(total, sum(x)));
    scale(exec, 1 / total, x);
  };
  normalise();
  const ToolEvents events;
  normalise();
  EXPECT_THAT(ToolEvents::kernels, ElementsAre("tilework::evaluate", "tilework::scale"));
  EXPECT_EQ(ToolEvents::ours(ToolEvents::fences), 0U);
  EXPECT_NEAR(sum(exec, x), 1, 1e-12);
}

}  // namespace
}  // namespace tilework::test
