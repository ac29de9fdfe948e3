// `permute`, and `gather` of rows, which moves them in the same way.
#include <tilework/containers.hpp>
#include <tilework/sort/permute.hpp>

#include <algorithm>
#include <numeric>

#include "algorithms/vector/executors.hpp"
#include "support/tables.hpp"
#include "support/tool_events.hpp"

namespace tilework::test {
namespace {

using testing::ElementsAre;

template <class Exec>
struct Permute : testing::Test {
  using Memory = typename Exec::memory_space;
  using Triples = Kokkos::View<double* [3], Kokkos::LayoutRight, Memory>;
  using Columns = Kokkos::View<float**, Kokkos::LayoutLeft, Memory>;
  Exec exec;
};
TYPED_TEST_SUITE(Permute, EachExecutor);

std::vector<int> counting(std::size_t size) {
  std::vector<int> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<int> shuffled(std::size_t size) {
  auto order = counting(size);
  std::shuffle(order.begin(), order.end(), std::mt19937(size));
  return order;
}

TYPED_TEST(Permute, MovesArraysOfMixedTypesAndLayouts) {
  for (const std::size_t size : {0, 1, 65, 1025, 9001}) {
    const auto order = shuffled(size);
    const auto numbers = to_device<TypeParam>(counting(size));
    const auto triples = numbered_table<typename TestFixture::Triples>(size);
    const auto columns = numbered_table<typename TestFixture::Columns>(size, size < 99 ? 40 : 2);
    permute(this->exec, to_device<TypeParam>(order), numbers, triples, columns);
    EXPECT_EQ(to_host(numbers), order);
    EXPECT_EQ(row_numbers(triples, size), order);
    EXPECT_EQ(row_numbers(columns, size), order);
  }
}

TYPED_TEST(Permute, RepeatsRowsAndLeavesOtherColumns) {
  const auto triples = numbered_table<typename TestFixture::Triples>(3);
  permute(this->exec, to_device<TypeParam, int>({2, 2, 0}),
          Kokkos::subview(triples, Kokkos::ALL, 1));
  EXPECT_THAT(to_host(triples), ElementsAre(1, 202, 3, 101, 202, 103, 201, 2, 203));
}

TYPED_TEST(Permute, ChangesNothingIfAnIndexIsOutside) {
  constexpr int size = 9001;
  const auto numbers = to_device<TypeParam>(counting(size));
  const Kokkos::View<int, typename TestFixture::Memory> status("status");
  for (const int bad : {-1, size}) {
    auto order = shuffled(size);
    order[bad < 0 ? 77 : size - 1] = bad;
    const auto indices = to_device<TypeParam>(order);
    EXPECT_THAT([&] { permute(this->exec, indices, numbers); },
                throws_about<std::out_of_range>(bad < 0 ? "index -1" : "index 9001"));
    permute(this->exec, indices, numbers, status);
    EXPECT_THAT(to_host(status), ElementsAre(1));
    EXPECT_EQ(to_host(numbers), counting(size));
  }
  permute(this->exec, to_device<TypeParam>(shuffled(size)), numbers, status);
  EXPECT_EQ(to_host(numbers), shuffled(size)) << "a status that is still set refuses nothing";
}

TYPED_TEST(Permute, GatherTakesRowsIntoAnotherLayoutAndType) {
  const auto triples = numbered_table<typename TestFixture::Triples>(5000);
  auto order = shuffled(5000);
  order.resize(3001);
  const auto out = numbered_table<typename TestFixture::Columns>(order.size(), 3);
  gather(this->exec, triples, to_device<TypeParam>(order), out);
  EXPECT_EQ(row_numbers(out, order.size()), order);

  const auto two = numbered_table<typename TestFixture::Columns>(2, 3);
  const auto outside = to_device<TypeParam, int>({5000, 1});
  EXPECT_THAT([&] { gather(this->exec, triples, outside, two); },
              throws_about<std::out_of_range>("index 5000"));
  EXPECT_THAT(to_host(two), ElementsAre(0, 101, 0, 102, 0, 103));
  const auto narrow = numbered_table<typename TestFixture::Columns>(2, 2);
  EXPECT_THAT([&] { gather(this->exec, triples, outside, narrow); },
              throws_about<std::invalid_argument>("a row of the input has extent 3"));
}

using Exec = Kokkos::DefaultExecutionSpace;

TEST(PermuteUsage, RefusesOverlapAndUnequalLengths) {
  const auto order = to_device<Exec, int>({1, 0});
  const auto numbers = to_device<Exec, int>({5, 6});
  const auto longer = to_device<Exec, int>({5, 6, 7});
  const auto shares_memory = throws_about<std::invalid_argument>("share memory");
  EXPECT_THAT([&] { permute(Exec{}, order, numbers, numbers); }, shares_memory);
  EXPECT_THAT([&] { permute(Exec{}, order, numbers, order); }, shares_memory);
  EXPECT_THAT([&] { permute(Exec{}, order, numbers, longer); },
              throws_about<std::invalid_argument>("has extent 3"));
  EXPECT_THAT(to_host(numbers), ElementsAre(5, 6));
}

TEST(PermuteUsage, TakesContainersAndAnExpressionAndKeepsItsMemory) {
  Vector<int> numbers{10, 20, 30};
  const Kokkos::View<int> status("status");
  permute(Exec{}, 2 - positions(3), numbers, status);
  {
    const ToolEvents events;
    permute(Exec{}, positions(3) / 2, numbers, status);
    EXPECT_EQ(ToolEvents::allocations.size() + ToolEvents::ours(ToolEvents::fences), 0U);
  }
  EXPECT_THAT(to_host(numbers.host_read()), ElementsAre(30, 30, 20));
}

}  // namespace
}  // namespace tilework::test
