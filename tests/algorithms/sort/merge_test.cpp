// The merge sort on every executor, against std::stable_sort.
#include <tilework/sort.hpp>

#include <algorithm>
#include <vector>

#include "inputs.hpp"
#include "support/backends.hpp"
#include "support/emulated_gpu.hpp"
#include "support/untuned.hpp"

namespace tilework::test::merge {
namespace {

namespace sorting = detail::sorting;

/// A key without a default constructor, whose other words must travel with its number.
template <int Words, std::size_t Alignment = 4>
struct alignas(Alignment) Record {
  std::uint32_t word[Words];

  explicit Record(std::uint32_t number) {
    for (int i = 0; i < Words; ++i) word[i] = number * (2 * i + 1);
  }
};

/// Ignores the low bits of a number, so that the keys alone show whether a sort is stable. If it
/// is faulty, it answers by a hash of both numbers.
struct ByHighBits {
  bool is_faulty = false;

  KOKKOS_FUNCTION bool operator()(std::uint32_t a, std::uint32_t b) const {
    if (is_faulty) return ((a * 0x9E3779B1U) ^ b) * 0x85EBCA6BU >> 31 != 0;
    return a >> 4 > b >> 4;
  }

  template <int Words, std::size_t Alignment>
  KOKKOS_FUNCTION bool operator()(const Record<Words, Alignment>& a,
                                  const Record<Words, Alignment>& b) const {
    return (*this)(a.word[0], b.word[0]);
  }
};

/// Device memory with a margin on each side that must stay as it is.
template <class Exec, class T>
class Guarded {
 public:
  explicit Guarded(const std::vector<T>& values)
      : bytes_(values.size() * sizeof(T)),
        memory_(to_device<Exec>(std::vector<std::uint8_t>(bytes_ + 3 * margin, mark))),
        start_(2 * margin - reinterpret_cast<std::uintptr_t>(memory_.data()) % margin) {
    copy_bytes<typename Exec::memory_space, Kokkos::HostSpace>(data(), values.data(), bytes_);
  }

  T* data() const { return reinterpret_cast<T*>(memory_.data() + start_); }

  std::vector<std::uint8_t> bytes() const {
    const std::vector<std::uint8_t> all = to_host(memory_);
    const auto begin = all.begin() + start_;
    const auto end = begin + bytes_;
    EXPECT_EQ(std::count(all.begin(), begin, mark) + std::count(end, all.end(), mark), 3 * margin);
    return {begin, end};
  }

 private:
  static constexpr std::size_t margin = 256;
  static constexpr std::uint8_t mark = 0x55;

  std::size_t bytes_;
  ViewOn<Exec, std::uint8_t> memory_;
  std::size_t start_;
};

struct ByExecutor {
  template <class Exec, class Job>
  static void run(const Exec& exec, detail::Scratch<Exec>& scratch, const Job& job) {
    detail::with_executor<Exec>(
        [&](auto executor) { sorting::merge_sort(executor, exec, "test", scratch, job); });
  }
};

/// As a GPU sorts millions of keys: a kernel of its own finds the splits.
struct InSmallTiles {
  template <class Exec, class Job>
  static void run(const Exec& exec, detail::Scratch<Exec>& scratch, const Job& job) {
    constexpr sorting::merging::MergeShape shape{64, 1, 3, 2, 0};
    sorting::merging::sort_in_tiles<shape>(exec, "test", scratch, job);
  }
};

template <class Key>
std::vector<std::uint8_t> bytes_of_keys(const std::vector<std::uint32_t>& numbers) {
  const std::vector<Key> keys(numbers.begin(), numbers.end());
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(keys.data());
  return {bytes, bytes + keys.size() * sizeof(Key)};
}

std::vector<std::uint32_t> order_by_high_bits(const std::vector<std::uint32_t>& numbers) {
  auto order = first_positions(numbers.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return ByHighBits{}(numbers[a], numbers[b]); });
  return order;
}

/// With a faulty comparator, which takes values, each result must be one of the input's pairs.
template <class Exec, class Key, class Value, class Sorter = ByExecutor>
void expect_sorts(Skew skew, std::size_t size, bool is_faulty = false) {
  using Job = sorting::MergeJob<Key, Value, ByHighBits>;
  SCOPED_TRACE(testing::Message() << size << " keys of skew " << static_cast<int>(skew));
  const auto numbers = skewed_keys<std::uint32_t>(skew, size);
  const Guarded<Exec, Key> keys({numbers.begin(), numbers.end()});
  const Guarded<Exec, std::uint32_t> values(first_positions(size));
  Job job{{keys.data(), nullptr}, size, {is_faulty}};
  if constexpr (Job::has_values) job.data.values = values.data();
  const Exec exec;
  detail::Scratch<Exec> scratch(exec);
  Sorter::run(exec, scratch, job);

  auto order = order_by_high_bits(numbers);
  if (is_faulty) {
    std::memcpy(order.data(), values.bytes().data(), size * sizeof(order[0]));
    ASSERT_LT(*std::max_element(order.begin(), order.end()), size);
  }
  EXPECT_TRUE(have_same_bits(keys.bytes(), bytes_of_keys<Key>(in_order(numbers, order))));
  if (Job::has_values) {
    EXPECT_TRUE(have_same_bits(values.bytes(), bytes_of_keys<std::uint32_t>(order)));
  }
}

template <class Exec>
class MergeSort : public testing::Test {};
using MergingBackends = BackendsAnd<Untuned, Emulated<32>, Emulated<64>>;
TYPED_TEST_SUITE(MergeSort, MergingBackends);

TYPED_TEST(MergeSort, IsStableAtTheEdgesOfPiecesAndTiles) {
  for (const std::size_t size : {0, 1, 2, 7, 8, 9, 16, 17, 33, 545, 2049, 4352, 8704, 8705}) {
    expect_sorts<TypeParam, std::uint32_t, sorting::NoValue>(Skew::normal, size);
  }
  for (const std::size_t size : {3, 4, 5, 6, 31, 1279, 1280, 1281, 2816, 2817, 5633}) {
    expect_sorts<TypeParam, Record<3>, std::uint32_t>(Skew::zipf, size);
  }
}

TYPED_TEST(MergeSort, SortsEverySkewInSeveralPasses) {
  constexpr bool is_slow = is_emulated<TypeParam>;
  for (const Skew skew : all_skews) {
    expect_sorts<TypeParam, Record<3>, std::uint32_t>(skew, is_slow ? 3001 : 30011);
  }
  expect_sorts<TypeParam, std::uint32_t, sorting::NoValue>(Skew::normal, is_slow ? 40009 : 300007);
}

TYPED_TEST(MergeSort, KeepsToItsOwnMemoryWithAFaultyComparator) {
  for (const std::size_t size : {5, 100, 2817, 9001}) {
    expect_sorts<TypeParam, Record<3>, std::uint32_t>(Skew::uniform, size, true);
  }
}

TEST(MergeSortOnAGpu, FindsTheSplitsOfManyTilesInAKernelOfTheirOwn) {
  using Gpu = std::conditional_t<detail::is_gpu<Kokkos::DefaultExecutionSpace>,
                                 Kokkos::DefaultExecutionSpace, Emulated<32>>;
  []<class Exec>(std::type_identity<Exec>) {
    if constexpr (std::is_same_v<Exec, detail::NotBuilt>) {
      GTEST_SKIP() << "this build has neither a GPU nor its emulator";
    } else {
      expect_sorts<Exec, Record<3>, std::uint32_t, InSmallTiles>(Skew::zipf, 3457);
      expect_sorts<Exec, Record<3>, std::uint32_t, InSmallTiles>(Skew::reversed, 3072);
      expect_sorts<Exec, Record<3>, std::uint32_t, InSmallTiles>(Skew::uniform, 3457, true);
    }
  }(std::type_identity<Gpu>{});
}

TEST(MergeSortOfLargeKeys, KeepsTheirAlignment) {
  expect_sorts<Kokkos::DefaultExecutionSpace, Record<64, 128>, sorting::NoValue>(Skew::zipf, 5003);
}

TEST(MergeSortByThePublicCall, FindsOnePairThatIsOutOfOrder) {
  using Exec = Kokkos::DefaultExecutionSpace;
  const auto sorted = skewed_keys<std::uint32_t>(Skew::reversed, 4097);
  for (const std::size_t place : {1, 64, 65, 1024, 2048, 2049, 4096}) {
    auto numbers = sorted;
    std::swap(numbers[place - 1], numbers[place]);
    const auto keys = to_device<Exec>(numbers);
    tilework::sort(Exec{}, keys, ByHighBits{});
    EXPECT_TRUE(have_same_bits(to_host(keys), sorted)) << place;
  }
}

}  // namespace
}  // namespace tilework::test::merge
