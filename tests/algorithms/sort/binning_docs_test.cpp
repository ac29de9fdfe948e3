// The first listing in docs/binning.md.
#include <tilework/sort/permute.hpp>
#include <tilework/sort/search.hpp>

#include "algorithms/vector/executors.hpp"

namespace tilework::test::binning_docs {

TEST(BinningDocs, DoWhatThePageSays) {
  using testing::ElementsAre;
  using Exec = Kokkos::DefaultExecutionSpace;
  const Exec exec;
  const auto sorted = to_device<Exec, int>({10, 20, 20, 30});
  const auto queries = to_device<Exec, int>({20, 35, 5});
  const auto order = to_device<Exec, int>({2, 0, 1});
  const ViewOn<Exec, int> places("test", 3), counts("test", 4);

  tilework::lower_bound(exec, sorted, queries, places);
  EXPECT_THAT(to_host(places), ElementsAre(1, 4, 0));
  tilework::upper_bound(exec, sorted, queries, places);
  tilework::permute(exec, order, queries, places);
  EXPECT_THAT(to_host(queries), ElementsAre(5, 20, 35));
  EXPECT_THAT(to_host(places), ElementsAre(0, 3, 4));
  tilework::histogram(exec, order, counts);
  EXPECT_THAT(to_host(counts), ElementsAre(1, 1, 1, 0));
  tilework::histogram(exec, sorted, counts, 0, 40);
  EXPECT_THAT(to_host(counts), ElementsAre(0, 1, 2, 1));
}

}  // namespace tilework::test::binning_docs
