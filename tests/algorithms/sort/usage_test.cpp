// What the sorts take as operands, what they refuse, and what memory and fences they need.
#include <tilework/containers.hpp>
#include <tilework/sort.hpp>

#include <cstdlib>
#include <memory>
#include <new>

#include "algorithms/sort/inputs.hpp"
#include "algorithms/vector/executors.hpp"
#include "support/tables.hpp"
#include "support/tool_events.hpp"

namespace tilework::test {
namespace {

using testing::ElementsAre;

struct SortUsage : testing::Test {
  using Space = Kokkos::DefaultExecutionSpace;

  template <class T>
  static auto array(const std::vector<T>& values) {
    return to_device<Space>(values);
  }

  Space exec;
};

TEST_F(SortUsage, SortsOneRowOfAMatrix) {
  const auto all = array<int>({3, 9, 1, 8, 2, 7});
  const Kokkos::View<int**, Kokkos::LayoutLeft> matrix(all.data(), 2, 3);
  tilework::sort(exec, Kokkos::subview(matrix, 0, Kokkos::ALL));
  EXPECT_THAT(to_host(all), ElementsAre(1, 9, 2, 8, 3, 7));
  argsort(exec, Kokkos::subview(matrix, 1, Kokkos::ALL), Kokkos::subview(matrix, 0, Kokkos::ALL));
  EXPECT_THAT(to_host(all), ElementsAre(2, 9, 1, 8, 0, 7));
}

TEST_F(SortUsage, MovesSeveralArraysAndRows) {
  const auto unsorted = skewed_keys<int>(Skew::zipf, 5000);
  const auto order = stable_order(unsorted, true);
  const auto numbers = array(first_positions(order.size()));
  const auto triples = numbered_table<Kokkos::View<double* [3]>>(order.size());
  sort_by_key(exec, array(unsorted), numbers, triples, descending);
  EXPECT_EQ(to_host(numbers), order);
  EXPECT_EQ(row_numbers(triples, order.size()), std::vector<int>(order.begin(), order.end()));
}

TEST_F(SortUsage, TakesContainersAndExpressions) {
  Vector<int> keys{4, 3, 2, 1, 0};
  Vector<float> values{0, 1, 2, 3, 4};
  sort_segments(exec, 2 * positions(3), keys, values);
  EXPECT_THAT(to_host(keys.host_read()), ElementsAre(3, 4, 1, 2, 0));
  EXPECT_THAT(to_host(values.host_read()), ElementsAre(1, 0, 3, 2, 4));
  Vector<std::int16_t> order(5);
  argsort(exec, -keys, order);
  EXPECT_THAT(to_host(order.host_read()), ElementsAre(1, 0, 3, 2, 4));
  Vector<std::size_t> offsets(4);
  bin(exec, keys / 2, offsets, order);
  EXPECT_THAT(to_host(offsets.host_read()), ElementsAre(0, 2, 4, 5));
  EXPECT_THAT(to_host(order.host_read()), ElementsAre(2, 4, 0, 3, 1));
  tilework::sort(exec, keys, std::less<int>{});
  EXPECT_THAT(to_host(keys.host_read()), ElementsAre(0, 1, 2, 3, 4));
}

TEST_F(SortUsage, TakesNarrowKeys) {
  const auto bytes = array<std::uint8_t>({1, 0, 1, 0});
  tilework::sort(exec, Kokkos::View<bool*>(reinterpret_cast<bool*>(bytes.data()), 4), descending);
  EXPECT_THAT(to_host(bytes), ElementsAre(1, 1, 0, 0));
  for (const std::size_t size : {100, 70'000}) {
    const auto unsorted = skewed_keys<signed char>(Skew::uniform, size);
    const auto keys = array(unsorted);
    tilework::sort(exec, keys);
    EXPECT_TRUE(have_same_bits(to_host(keys), in_order(unsorted, stable_order(unsorted))));
  }
  if constexpr (sizeof(detail::Half) == 2) {
    const auto bits = array<std::uint16_t>({0x7E00, 0x3C00, 0xFC00, 0x8000, 0x7C00, 0});
    tilework::sort(exec,
                   Kokkos::View<detail::Half*>(reinterpret_cast<detail::Half*>(bits.data()), 6));
    EXPECT_THAT(to_host(bits), ElementsAre(0xFC00, 0x8000, 0, 0x3C00, 0x7C00, 0x7E00));
  }
}

struct ByLastDigit {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

TEST_F(SortUsage, TakesAComparator) {
  const auto keys = array<int>({19, 32, 21, 12});
  const auto order = array<int>({0, 0, 0, 0});
  argsort(exec, keys, order, ByLastDigit{});
  EXPECT_THAT(to_host(order), ElementsAre(2, 1, 3, 0));
  sort_by_key(exec, keys, order, ByLastDigit{});
  EXPECT_THAT(to_host(keys), ElementsAre(21, 32, 12, 19));
  EXPECT_THAT(to_host(order), ElementsAre(3, 1, 0, 2));
}

TEST_F(SortUsage, RefusesWhatCannotWork) {
  const auto keys = array<int>({2, 1});
  const auto other = array<int>({5, 6});
  const auto longer = array<int>({0, 1, 2});
  const auto refuses = [](const char* words) { return throws_about<std::invalid_argument>(words); };
  EXPECT_THAT([&] { sort_by_key(exec, keys, longer); }, refuses("has extent 3"));
  EXPECT_THAT([&] { sort_by_key(exec, keys, other, longer); }, refuses("has extent 3"));
  EXPECT_THAT([&] { sort_by_key(exec, keys, keys); }, refuses("share memory"));
  EXPECT_THAT([&] { argsort(exec, keys, keys); }, refuses("share memory"));
  EXPECT_THAT([&] { argsort(exec, keys, longer); }, refuses("has extent 3"));
  EXPECT_THAT([&] { sort_segments(exec, keys, keys, other); }, refuses("share memory"));
  EXPECT_THAT([&] { bin(exec, keys, array<int>({}), other); }, refuses("one more than"));
  const auto narrow = array(std::vector<std::int16_t>(40'000));
  EXPECT_THAT([&] { argsort(exec, array(std::vector(40'000, 0)), narrow); },
              refuses("up to 39999, but its type ends at 32767"));
  EXPECT_THAT(to_host(keys), ElementsAre(2, 1));
  EXPECT_THAT(to_host(other), ElementsAre(5, 6));
}

TEST_F(SortUsage, RepeatsWithoutAllocatingOrFencing) {
  constexpr std::size_t size = 100'000;
  const auto keys = array(skewed_keys<int>(Skew::uniform, size));
  const auto values = array(std::vector<int>(size));
  const auto order = array(std::vector<int>(size));
  const auto offsets = array<int>({0, 10, size});
  const auto starts = array<int>({0, 0});
  const Kokkos::View<int> status("status");
  const auto call_all = [&] {
    argsort(exec, keys, order);
    sort_segments(exec, offsets, keys, values);
    sort_by_key(exec, keys, values, order);
    tilework::sort(exec, keys, descending);
    bin(exec, values, starts, order, status);
  };
  call_all();
  const ToolEvents events;
  call_all();
  EXPECT_THAT(ToolEvents::allocations, testing::IsEmpty());
  if (default_is_tuned()) {
    EXPECT_EQ(ToolEvents::ours(ToolEvents::fences), 0U);
  }
  EXPECT_EQ(ToolEvents::ours(ToolEvents::kernels), ToolEvents::kernels.size());
}

/// While it lives, the working memory of an instance can be allocated only so many times.
class ScarceMemory {
 public:
  using Space = Kokkos::DefaultExecutionSpace;

  template <class Exec>
  ScarceMemory(const Exec& exec, int allocations) {
    release_scratch();
    left_ = allocations;
    detail::ScratchPool::Owner owner{{}, {}, detail::allocator_for<Space::memory_space>(exec)};
    if constexpr (detail::is_gpu<Exec>) {
      owner.queue = detail::gpu::queue_of(exec);
    } else {
      owner.thread = pthread_self();
    }
    detail::Arena* const arena = &detail::ScratchCache::instance().pool_of(owner)->arena;
    std::destroy_at(arena);
    std::construct_at(arena,
                      detail::Allocator{allocate, owner.allocator.free, owner.allocator.device});
  }
  ScarceMemory(const ScarceMemory&) = delete;
  ~ScarceMemory() { release_scratch(); }

 private:
  static void* allocate(const char* label, std::size_t bytes, int device) {
    if (left_-- <= 0) throw std::bad_alloc();
    return detail::SpaceAllocator<Space::memory_space>::allocate(label, bytes, device);
  }

  static inline int left_ = 0;
};

TEST_F(SortUsage, LeavesTheInputWholeIfMemoryRunsOut) {
  const auto unsorted = skewed_keys<int>(Skew::uniform, 50'000);
  const auto numbers = first_positions(unsorted.size());
  const auto keys = array(unsorted);
  const auto values = array(numbers);
  const auto more = array(numbers);
  int allocations = 0;
  for (;; ++allocations) {
    try {
      const ScarceMemory memory(exec, allocations);
      sort_by_key(exec, keys, values, more);
      break;
    } catch (const std::bad_alloc&) {
      ASSERT_TRUE(to_host(keys) == unsorted && to_host(values) == numbers &&
                  to_host(more) == numbers);
    }
  }
  EXPECT_GT(allocations, 2);
  EXPECT_TRUE(have_same_bits(to_host(more), stable_order(unsorted)));
}

TEST(HugeSorts, PassTwoToThe31) {
  using Space = Kokkos::DefaultExecutionSpace;
  if (!detail::is_gpu<Space> && std::getenv("TILEWORK_TEST_LARGE") == nullptr) {
    GTEST_SKIP() << "needs 5 GiB; set TILEWORK_TEST_LARGE to run it on a CPU";
  }
  constexpr std::size_t each = (1 << 23) + 1;
  const ViewOn<Space, std::uint8_t> keys("keys", 256 * each);
  copy(Space{}, 37 * positions(keys.size()), keys);
  tilework::sort(Space{}, keys);
  const auto misplaced = keys - positions(keys.size()) / std::int64_t{each};
  EXPECT_EQ(sum(Space{}, misplaced * misplaced), 0);
}

}  // namespace
}  // namespace tilework::test
