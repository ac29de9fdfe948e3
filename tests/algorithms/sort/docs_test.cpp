// The code in docs/sorting.md.
#include <tilework/sort.hpp>

#include "algorithms/vector/executors.hpp"

namespace sorting_docs {

using testing::ElementsAre;
using tilework::test::to_host;
using Exec = Kokkos::DefaultExecutionSpace;

Kokkos::View<int*> integers(const std::vector<int>& values) {
  return tilework::test::to_device<Exec>(values);
}

TEST(SortingDocs, SortKeysAndValues) {
  const Exec exec;
  const auto keys = integers({30, 10, 20, 10});
  const auto values = integers({0, 1, 2, 3});
  const auto order = integers({0, 0, 0, 0});
  tilework::argsort(exec, keys, order);
  EXPECT_THAT(to_host(order), ElementsAre(1, 3, 2, 0));
  tilework::sort_by_key(exec, keys, values, tilework::descending);
  EXPECT_THAT(to_host(keys), ElementsAre(30, 20, 10, 10));
  EXPECT_THAT(to_host(values), ElementsAre(0, 2, 1, 3));
  tilework::sort(exec, keys);
  EXPECT_THAT(to_host(keys), ElementsAre(10, 10, 20, 30));
}

struct Point {
  float x;
  float y;

  bool operator==(const Point&) const = default;
};

void sort_by_distance(const Exec& exec, const Kokkos::View<Point*>& points) {
  const auto is_nearer = KOKKOS_LAMBDA(const Point& a, const Point& b) {
    return a.x * a.x + a.y * a.y < b.x * b.x + b.y * b.y;
  };
  tilework::sort(exec, points, is_nearer);
}

TEST(SortingDocs, SortByAComparator) {
  const auto points = tilework::test::to_device<Exec, Point>({{5, 0}, {1, 1}, {3, 4}});
  sort_by_distance(Exec{}, points);
  EXPECT_THAT(to_host(points), ElementsAre(Point{1, 1}, Point{5, 0}, Point{3, 4}));
}

TEST(SortingDocs, SortSegmentsAndBin) {
  const Exec exec;
  auto offsets = integers({0, 3, 3, 5});
  const auto columns = integers({7, 2, 5, 9, 1});
  const auto entries = integers({0, 1, 2, 3, 4});
  const Kokkos::View<int> status("status");
  tilework::sort_segments(exec, offsets, columns, entries);
  EXPECT_THAT(to_host(columns), ElementsAre(2, 5, 7, 1, 9));
  tilework::sort_segments(exec, offsets, columns, entries, tilework::descending, status);
  EXPECT_THAT(to_host(entries), ElementsAre(0, 2, 1, 3, 4));
  EXPECT_THAT(to_host(status), ElementsAre(0));

  const auto cells = integers({2, 0, 2, 0, 0});
  const auto order = integers({0, 0, 0, 0, 0});
  offsets = integers({0, 0, 0, 0});
  tilework::bin(exec, cells, offsets, order);
  EXPECT_THAT(to_host(offsets), ElementsAre(0, 3, 3, 5));
  EXPECT_THAT(to_host(order), ElementsAre(1, 3, 4, 0, 2));
}

}  // namespace sorting_docs
