// parallel_scan against Kokkos' own, and its promises about calls and bits.
#include "support.hpp"

namespace tilework::test {
namespace {

template <class Exec>
class ParallelScan : public testing::Test {};
TYPED_TEST_SUITE(ParallelScan, BackendsAndEmulator);

/// The last takes the long tiles of a GPU, or the one trip to memory of a CPU.
template <class Exec>
std::vector<int> scan_lengths() {
  using namespace detail::parallel;
  const int longest =
      detail::is_cpu<Exec> ? least_for_one_trip : detail::scan::least_for_long_tiles;
  if (is_emulated<Exec>) return {0, 1, 65, 257, std::is_same_v<Exec, Emulated<32>> ? 8500 : 600};
  return {0, 1, 2, 63, 64, 65, 257, 1000, 9001, 70001, longest + 4099};
}

/// Also counts the final calls for each index, and spoils that count at any call after one.
template <class T>
struct InPlace {
  T* values;
  int* finals;

  KOKKOS_FUNCTION void operator()(int i, T& sum, bool is_final) const {
    const T value = values[i];
    if (is_final) values[i] = sum;
    if (is_final || finals[i] != 0) finals[i] += 1;
    sum += value;
  }
};

template <class Exec, class T>
void expect_scans_in_place() {
  constexpr int first = 3;
  for (const int length : scan_lengths<Exec>()) {
    SCOPED_TRACE(length);
    const auto input = whole_numbers<T>(first + length + 1);
    const auto ours = to_device<Exec>(input), theirs = to_device<Exec>(input);
    const ViewOn<Exec, int> our_finals("finals", input.size()), finals("finals", input.size());
    const RangeOn<Exec> policy(first, first + length);
    T our_total = 0, total = 0;
    call_ours<Scan, Exec>(policy, InPlace<T>{ours.data(), our_finals.data()}, our_total);
    Kokkos::parallel_scan("test", policy, InPlace<T>{theirs.data(), finals.data()}, total);
    EXPECT_EQ(our_total, total);
    EXPECT_TRUE(to_host(ours) == to_host(theirs));
    EXPECT_TRUE(to_host(our_finals) == to_host(finals));
  }
}

TYPED_TEST(ParallelScan, ScansInPlaceWithOneFinalCallForEachIndex) {
  expect_scans_in_place<TypeParam, int>();
  expect_scans_in_place<TypeParam, float>();
}

struct ScansStretches : JoinsStretches {
  int* wrong;

  KOKKOS_FUNCTION void operator()(int i, Stretch& all, bool is_final) const {
    append(all, i);
    if (is_final && (all.begin != 0 || all.faults != 0)) Kokkos::atomic_add(wrong, 1);
  }
};

TYPED_TEST(ParallelScan, JoinsInOrderByTheFunctorsMembers) {
  const ViewOn<TypeParam, int> wrong("wrong", 1);
  for (const int length : scan_lengths<TypeParam>()) {
    if (length == 0) continue;
    Stretch all{};
    call_ours<Scan, TypeParam>(RangeOn<TypeParam>(0, length), ScansStretches{{}, wrong.data()},
                               all);
    EXPECT_EQ(all, (Stretch{0, length, 0}));
    EXPECT_EQ(to_host(wrong)[0], 0) << length;
  }
}

#ifdef TILEWORK_TEST_EMULATES
TEST(ParallelScanEmulated, JoinsLongTilesInOrder) {
  constexpr int length = detail::scan::least_for_long_tiles + 4099;
  int wrong = 0;
  Stretch all{};
  call_ours<Scan, Emulated<64>>(RangeOn<Emulated<64>>(0, length), ScansStretches{{}, &wrong}, all);
  EXPECT_EQ(all, (Stretch{0, length, 0}));
  EXPECT_EQ(wrong, 0);
}
#endif

template <class Exec>
std::vector<float> rounded_prefixes(int length) {
  const auto values = to_device<Exec>(fractions(length));
  const ViewOn<Exec, int> finals("finals", length);
  tilework::parallel_scan(RangeOn<Exec>(0, length), InPlace<float>{values.data(), finals.data()});
  return to_host(values);
}

TEST(ParallelScanBits, DependNeitherOnTheRunNorOnTheNumberOfCpuThreads) {
  using Default = Kokkos::DefaultExecutionSpace;
  using OneThread = std::conditional_t<std::is_same_v<detail::SerialSpace, detail::NotBuilt>,
                                       TunedHost, detail::SerialSpace>;
  for (const int length : scan_lengths<TunedHost>()) {
    EXPECT_TRUE(rounded_prefixes<OneThread>(length) == rounded_prefixes<TunedHost>(length));
    if (!default_is_tuned()) continue;
    EXPECT_TRUE(rounded_prefixes<Default>(length) == rounded_prefixes<Default>(length));
  }
}

}  // namespace
}  // namespace tilework::test
