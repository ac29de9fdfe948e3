// Compactions of rows, of several arrays, and by an array of flags.
#include <gmock/gmock.h>
#include <tilework/containers.hpp>
#include <tilework/scan/compaction.hpp>

#include <tuple>

#include "support.hpp"
#include "support/tables.hpp"
#include "support/tool_events.hpp"

namespace tilework::test::row_compaction {

using testing::ElementsAre;

template <class Exec>
using Triples = Kokkos::View<double* [3], Kokkos::LayoutRight, typename Exec::memory_space>;
template <class Exec>
using Columns = Kokkos::View<float**, Kokkos::LayoutLeft, typename Exec::memory_space>;

/// Holds for about `percent` of the rows of a `numbered_table`, by their last column.
struct Lottery {
  unsigned percent;

  KOKKOS_FUNCTION bool wins(int row) const { return (row * 2654435761U >> 9) % 100 < percent; }
  KOKKOS_FUNCTION bool operator()(RowView<double> row) const {
    return wins(int(row[row.size() - 1]) / 100);
  }
};

template <class Exec>
struct RowCompaction : testing::Test {};
using RowExecutors =
    Built<Kokkos::DefaultExecutionSpace, UntunedLikeHip, Emulated<32>, Emulated<64>>;
TYPED_TEST_SUITE(RowCompaction, RowExecutors);

TYPED_TEST(RowCompaction, PartitionsSeveralArraysIntoEitherLayout) {
  const std::size_t longest = is_emulated<TypeParam> ? 2100 : 40009;
  for (const std::size_t size : std::vector<std::size_t>{0, 1, 64, 97, 1025, longest}) {
    const auto triples = numbered_table<Triples<TypeParam>>(size);
    const auto columns = numbered_table<Columns<TypeParam>>(size, 2);
    for (const Lottery lottery : {Lottery{0}, Lottery{40}, Lottery{100}}) {
      std::vector<int> won, lost;
      for (int row = 0; row < int(size); ++row) (lottery.wins(row) ? won : lost).push_back(row);
      const auto blank = [](std::size_t rows, auto table, auto... width) {
        return decltype(table)("test", rows, width...);
      };
      const auto selected =
          std::tuple(blank(won.size(), triples), blank(won.size(), columns, std::size_t{2}));
      const auto rejected =
          std::tuple(blank(size, columns, std::size_t{3}), blank(size, columns, std::size_t{2}));
      ASSERT_EQ(partition(TypeParam{}, std::tie(triples, columns), selected, rejected, lottery),
                won.size());
      EXPECT_EQ(row_numbers(std::get<0>(selected), won.size()), won);
      EXPECT_EQ(row_numbers(std::get<1>(selected), won.size()), won);
      lost.resize(size, -1);  // The rest is untouched.
      EXPECT_EQ(row_numbers(std::get<0>(rejected), size), lost);
      EXPECT_EQ(row_numbers(std::get<1>(rejected), size), lost);
    }
  }
}

TYPED_TEST(RowCompaction, WritesNothingPastAShortOutput) {
  const auto triples = numbered_table<Triples<TypeParam>>(300);
  const Triples<TypeParam> room("test", 80);
  const Triples<TypeParam> out(room.data(), 70);
  EXPECT_THAT([&] { copy_if(TypeParam{}, triples, out, Lottery{100}); },
              testing::ThrowsMessage<std::invalid_argument>(
                  testing::HasSubstr("has extent 70 and the result has extent 300")));
  std::vector<int> expected(80, -1);
  std::iota(expected.begin(), expected.begin() + 70, 0);
  EXPECT_EQ(row_numbers(room, 80), expected);
}

TYPED_TEST(RowCompaction, PartitionsOneArrayByFlags) {
  const std::size_t longest = is_emulated<TypeParam> ? 12'001 : 300'007;
  for (const std::size_t size : std::vector<std::size_t>{0, 1, 64, 97, longest}) {
    for (const Lottery lottery : {Lottery{0}, Lottery{40}, Lottery{100}}) {
      std::vector<int> values(size), won, lost;
      std::vector<char> flags(size);
      std::iota(values.begin(), values.end(), 1);
      for (const int value : values) {
        flags[value - 1] = lottery.wins(value) ? 7 : 0;
        (lottery.wins(value) ? won : lost).push_back(value);
      }
      const ViewOn<TypeParam, int> selected("test", won.size()), rejected("test", lost.size());
      ASSERT_EQ(partition(TypeParam{}, to_device<TypeParam>(values), selected, rejected,
                          to_device<TypeParam>(flags)),
                won.size());
      EXPECT_TRUE(same(to_host(selected), won));
      EXPECT_TRUE(same(to_host(rejected), lost));
    }
  }
}

using Exec = Kokkos::DefaultExecutionSpace;

TEST(RowCompactionUsage, ComputesAnExpressionOnlyWhereItIsFlagged) {
  const auto table = to_device<Exec, int>({10, 20, 30});
  const auto places = to_device<Exec, int>({2, -1, 0});
  const auto out = to_device<Exec, int>({9, 9});
  EXPECT_EQ(copy_if(Exec{}, indexed(table, places), out, to_device<Exec, char>({1, 0, 1})), 2U);
  EXPECT_THAT(to_host(out), ElementsAre(30, 10));
}

TEST(RowCompactionUsage, UniqueComparesWholeRowsAndCarriesOtherArrays) {
  const auto cells = to_device<Exec, double>({1, 2, 3, 1, 2, 3, 1, 2, 4, 1, 2, 3});
  const Triples<Exec> out("test", 3);
  Vector<int> starts(3);
  EXPECT_EQ(unique(Exec{}, std::tuple(Triples<Exec>(cells.data(), 4), positions(4)),
                   std::tie(out, starts)),
            3U);
  EXPECT_THAT(to_host(out), ElementsAre(1, 2, 3, 1, 2, 4, 1, 2, 3));
  EXPECT_THAT(to_host(starts.host_read()), ElementsAre(0, 2, 3));
}

TEST(RowCompactionUsage, TakesFlagsAndLeavesItsCountOnTheDevice) {
  const auto in = to_device<Exec, int>({3, -1, 4, 2});
  const auto flags = to_device<Exec, char>({0, 1, 0, 7});
  const auto out = to_device<Exec, int>({9, 9, 9});
  const Kokkos::View<std::size_t> count("count");
  copy_if(Exec{}, in, with_total(out, count), flags);
  {
    const ToolEvents events;
    copy_if(Exec{}, in, with_total(out, count), flags);
    EXPECT_EQ(ToolEvents::allocations.size() + ToolEvents::ours(ToolEvents::fences), 0U);
  }
  EXPECT_THAT(to_host(out), ElementsAre(-1, 2, 9));
  EXPECT_THAT(to_host(count), ElementsAre(2));
}

void run_manual_example() {
  const Exec exec;
  const auto x = numbered_table<Triples<Exec>>(4);
  const auto id = to_device<Exec, int>({10, 11, 12, 13});
  const auto is_alive = to_device<Exec, char>({1, 0, 0, 0});
  const Triples<Exec> new_x("test", 2);
  const ViewOn<Exec, int> new_id("test", 2);
  std::size_t kept = 0;

  const auto is_above = KOKKOS_LAMBDA(tilework::RowView<double> row) { return row[2] > 200; };
  kept = tilework::copy_if(exec, std::tie(x, id), std::tie(new_x, new_id), is_above);
  EXPECT_EQ(kept, 2U);
  EXPECT_THAT(to_host(new_id), ElementsAre(12, 13));
  kept = tilework::copy_if(exec, x, new_x, is_alive);
  EXPECT_EQ(kept, 1U);
  EXPECT_THAT(row_numbers(new_x, 2), ElementsAre(0, 3));
}

TEST(RowCompactionUsage, DoesWhatTheManualSays) { run_manual_example(); }

TEST(RowCompactionUsage, RefusesOtherShapesAndOverlap) {
  const auto refusal = [](const char* words) {
    return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(words));
  };
  const auto triples = numbered_table<Triples<Exec>>(5);
  const Columns<Exec> narrow("test", 5, 2), shorter("test", 4, 2);
  const Lottery all{100};
  EXPECT_THAT([&] { copy_if(Exec{}, triples, narrow, all); }, refusal("a row of the input"));
  EXPECT_THAT([&] { copy_if(Exec{}, triples, triples, all); }, refusal("share memory"));
  EXPECT_THAT([&] { copy_if(Exec{}, std::tie(triples, shorter), std::tie(triples, narrow), all); },
              refusal("another has extent 4"));
}

}  // namespace tilework::test::row_compaction
