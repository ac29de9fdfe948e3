// parallel_reduce against Kokkos' own, and its promises about calls, order and bits.
#include <algorithm>

#include "support.hpp"

namespace tilework::test {
namespace {

template <class Exec>
class ParallelReduce : public testing::Test {};
TYPED_TEST_SUITE(ParallelReduce, BackendsAndEmulator);

template <class Exec>
class ParallelReduceForms : public testing::Test {};
TYPED_TEST_SUITE(ParallelReduceForms, DefaultAndEmulator);

constexpr int reduce_lengths[] = {0, 1, 2, 63, 65, 257, 1000, 1025, 9001, 70001, 1100003};

struct SumsPositives {
  const float* values;
  int* calls;

  KOKKOS_FUNCTION void operator()(int i, float& sum) const {
    calls[i] += 1;
    if (values[i] > 0) sum += values[i];
  }
};

TYPED_TEST(ParallelReduce, SumsWithOneCallForEachIndex) {
  for (const int length : reduce_lengths) {
    SCOPED_TRACE(length);
    const auto values = to_device<TypeParam>(whole_numbers<float>(length + 6));
    const ViewOn<TypeParam, int> our_calls("calls", length + 6), calls("calls", length + 6);
    const RangeOn<TypeParam> policy(5, 5 + length);
    float ours = -1, theirs = -1;
    call_ours<Reduce, TypeParam>(policy, SumsPositives{values.data(), our_calls.data()}, ours);
    Kokkos::parallel_reduce("test", policy, SumsPositives{values.data(), calls.data()}, theirs);
    EXPECT_EQ(ours, theirs);
    EXPECT_TRUE(to_host(our_calls) == to_host(calls));
  }
}

template <class Exec>
float rounded_sum(int length) {
  const auto values = to_device<Exec>(fractions(length));
  const ViewOn<Exec, int> calls("calls", length);
  float sum = 0;
  tilework::parallel_reduce(RangeOn<Exec>(0, length), SumsPositives{values.data(), calls.data()},
                            sum);
  return sum;
}

struct ReducesStretches : JoinsStretches {
  KOKKOS_FUNCTION void operator()(int i, Stretch& all) const { append(all, i); }
};

TEST(ParallelReduceOnCpus, HasTheSameBitsForAnyNumberOfThreadsAndJoinsInOrder) {
  using OneThread = std::conditional_t<std::is_same_v<detail::SerialSpace, detail::NotBuilt>,
                                       TunedHost, detail::SerialSpace>;
  for (const int length : reduce_lengths) {
    EXPECT_EQ(rounded_sum<OneThread>(length), rounded_sum<TunedHost>(length));
    if (length == 0) continue;
    Stretch all{};
    tilework::parallel_reduce(RangeOn<TunedHost>(0, length), ReducesStretches{}, all);
    EXPECT_EQ(all, (Stretch{0, length, 0}));
  }
}

using LowestAt = Kokkos::MinLoc<double, int, Kokkos::HostSpace>;

struct Surveys {
  const double* values;

  KOKKOS_FUNCTION void operator()(int i, int& count, double& largest) const {
    count += values[i] > 0 ? 1 : 0;
    if (values[i] - 9 > largest) largest = values[i] - 9;
  }
};

struct FindsLowest {
  const double* values;

  KOKKOS_FUNCTION void operator()(int i, LowestAt::value_type& lowest) const {
    if (values[i] >= lowest.val) return;
    lowest.val = values[i];
    lowest.loc = i;
  }
};

TYPED_TEST(ParallelReduceForms, TakesKokkosReducersAndSeveralResults) {
  auto input = whole_numbers<double>(5003);
  input[4321] = -7;
  const auto values = to_device<TypeParam>(input);
  int count = -1;
  LowestAt::value_type lowest{};
  const Kokkos::View<double, Kokkos::HostSpace> largest("largest");
  call_ours<Reduce, TypeParam>(RangeOn<TypeParam>(0, 5003), Surveys{values.data()}, count,
                               Kokkos::Max<double, Kokkos::HostSpace>(largest));
  call_ours<Reduce, TypeParam>(RangeOn<TypeParam>(0, 5003), FindsLowest{values.data()},
                               LowestAt(lowest));
  EXPECT_EQ(count, std::ranges::count_if(input, [](double value) { return value > 0; }));
  EXPECT_EQ(lowest.val, -7);
  EXPECT_EQ(lowest.loc, 4321);
  EXPECT_EQ(largest(), -5);
}

struct Largest {};
struct Halved {};

/// Has other members for each tag.
struct Tagged {
  using value_type = double;
  using Joined = std::conditional_t<(KOKKOS_VERSION < 30700), volatile double, double>;

  KOKKOS_FUNCTION void operator()(Largest, short i, double& most) const {
    if (-1.0 - i > most) most = -1.0 - i;
  }
  KOKKOS_FUNCTION void init(Largest, double& most) const { most = -1e9; }
  KOKKOS_FUNCTION void join(Largest, Joined& most, const Joined& other) const {
    if (other > most) most = other;
  }
  KOKKOS_FUNCTION void final(Largest, double& most) const { most *= 10; }

  KOKKOS_FUNCTION void operator()(const Halved&, short i, double& sum) const { sum += i; }
  KOKKOS_FUNCTION void init(const Halved&, double& sum) const { sum = 0; }
  KOKKOS_FUNCTION void join(const Halved&, Joined& sum, const Joined& other) const {
    sum = sum + other;
  }
  KOKKOS_FUNCTION void final(const Halved&, double& sum) const { sum /= 2; }
};

TYPED_TEST(ParallelReduceForms, FollowsTagsAndIndexTypesIntoVariablesAndViews) {
  using Short = Kokkos::IndexType<short>;
  double most = 0;
  call_ours<Reduce, TypeParam>(RangeOn<TypeParam, Largest, Short>(2, 1000), Tagged{}, most);
  EXPECT_EQ(most, -30);
  const Kokkos::View<double, typename TypeParam::memory_space> half("half");
  call_ours<Reduce, TypeParam>(RangeOn<TypeParam, Halved, Short>(-3, 1001), Tagged{}, half);
  EXPECT_EQ(to_host(half)[0], (500500 - 6) / 2);
}

struct WeighsPoints {
  KOKKOS_FUNCTION void operator()(int i, int j, int k, double& sum) const {
    sum += i + 100.0 * j * j + 10000.0 * k * i;
  }
};

TYPED_TEST(ParallelReduceForms, SumsOverBoxes) {
  using Policy = BoxOn<TypeParam, Kokkos::Rank<3>, Kokkos::IndexType<int>>;
  for (const Policy& policy : {Policy({0, 0, 0}, {1, 1, 1}), Policy({-2, 3, 1}, {5, 9, 70}),
                               Policy({1, -4, 2}, {300, 1, 5}), Policy({1, 1, 1}, {9, 1, 9})}) {
    double ours = -1, theirs = -1;
    call_ours<Reduce, TypeParam>(policy, WeighsPoints{}, ours);
    Kokkos::parallel_reduce("test", policy, WeighsPoints{}, theirs);
    EXPECT_EQ(ours, theirs);
  }
}

}  // namespace
}  // namespace tilework::test
