// What a renamed program relies on: Kokkos' tools in a body, labels, fences, the forms that are
// left to Kokkos, and the listings of the manual.
#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <algorithm>
#include <string>

#include "support.hpp"
#include "support/tool_events.hpp"

namespace tilework::test {
namespace {

using Default = Kokkos::DefaultExecutionSpace;

struct UsesKokkosTools {
  Kokkos::Experimental::ScatterView<int*> bins;
  Kokkos::Experimental::UniqueToken<Default> tokens;
  Kokkos::View<int*> calls_by_token;
  Kokkos::Random_XorShift64_Pool<Default> pool;
  Kokkos::View<std::uint64_t*> draws;
  Kokkos::View<int> next;

  KOKKOS_FUNCTION void operator()(int i, double& sum) const {
    bins.access()(i % 3) += 1;
    const int token = tokens.acquire();
    calls_by_token(token) += 1;
    Kokkos::memory_fence();
    tokens.release(token);
    auto generator = pool.get_state();
    draws(Kokkos::atomic_fetch_add(&next(), 1)) = generator.urand64();
    pool.free_state(generator);
    sum += 1;
  }
};

TEST(Renaming, KeepsAtomicsScatterViewsTokensAndRandomPools) {
  constexpr int size = 30000;
  const Kokkos::View<int*> counts("counts", 3);
  const Kokkos::Experimental::UniqueToken<Default> tokens;
  const UsesKokkosTools body{
      Kokkos::Experimental::ScatterView<int*>(counts), tokens,
      Kokkos::View<int*>("calls", tokens.size()),      Kokkos::Random_XorShift64_Pool<Default>(7),
      Kokkos::View<std::uint64_t*>("draws", size),     Kokkos::View<int>("next")};
  double sum = 0;
  tilework::parallel_reduce(size, body, sum);
  auto totals = counts;
  Kokkos::Experimental::contribute(totals, body.bins);
  EXPECT_EQ(sum, size);
  EXPECT_EQ(to_host(counts), std::vector<int>(3, size / 3));
  int calls = 0;
  for (const int of_token : to_host(body.calls_by_token)) calls += of_token;
  EXPECT_EQ(calls, size);
  auto draws = to_host(body.draws);
  std::sort(draws.begin(), draws.end());
  EXPECT_EQ(std::adjacent_find(draws.begin(), draws.end()), draws.end());
}

struct Counts {
  KOKKOS_FUNCTION void operator()(int, double& sum) const { sum += 1; }
};

TEST(Renaming, KeepsTheLabelAndAddsNoFenceForAView) {
  if (!default_is_tuned()) GTEST_SKIP();
  const Kokkos::View<double> sum("sum");
  tilework::parallel_reduce(1000, Counts{}, sum);
  const ToolEvents events;
  tilework::parallel_reduce(std::string("the user's"), 1000, Counts{}, sum);
  EXPECT_EQ(events.kernels, ToolEvents::Labels{"the user's"});
  EXPECT_EQ(events.fences, ToolEvents::Labels{});
  EXPECT_EQ(to_host(sum)[0], 1000);
}

struct CountsOwners {
  using execution_space = TunedHost;
  Kokkos::View<int, Kokkos::HostSpace> view;

  void operator()(int, double& most) const {
    const int before = view.use_count();
    const auto copy = view;  // NOLINT(performance-unnecessary-copy-initialization)
    most += copy.use_count() - before;
  }
};

TEST(Renaming, CopiesViewsInABodyWithoutCountingThem) {
  double counted = -1;
  tilework::parallel_reduce(1, CountsOwners{Kokkos::View<int, Kokkos::HostSpace>("view")}, counted);
  EXPECT_EQ(counted, 0);
}

struct HasOtherInit : Counts {
  void init(int) const {}
};
struct HasPrivateFinal : Counts {
 private:
  void final(double&) const {}
};
struct Sealed final : Counts {};

template <class Functor, class... Traits>
constexpr bool is_taken =
    Reduce::takes<TunedHost, RangeOn<TunedHost, Traits...>, Functor, double>();

static_assert(is_taken<Counts>);
static_assert(!is_taken<HasOtherInit> && !is_taken<HasPrivateFinal> && !is_taken<Sealed>);
static_assert(
    detail::parallel::rank_of_policy<RangeOn<Default, Kokkos::Schedule<Kokkos::Dynamic>>> == 0);

struct CountsByParity {
  using value_type = double[];
  unsigned value_count = 2;

  KOKKOS_FUNCTION void operator()(int i, double* counts) const { counts[i % 2] += 1; }
};

struct CountsTeams {
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type&, double& sum) const {
    sum += 1;
  }
};

TEST(Renaming, LeavesOtherFormsToKokkos) {
  double counts[2] = {};
  tilework::parallel_reduce("array", 7, CountsByParity{}, counts);
  Kokkos::fence();
  EXPECT_EQ(counts[0], 4);
  EXPECT_EQ(counts[1], 3);
  double sum = 0;
  tilework::parallel_reduce(Kokkos::TeamPolicy<>(5, 1), CountsTeams{}, sum);
  EXPECT_EQ(sum, 5);
  constexpr std::size_t far = std::size_t{1} << 40;
  tilework::parallel_reduce(RangeOn<Default, Kokkos::IndexType<std::size_t>>(far, far + 9),
                            Counts{}, sum);
  EXPECT_EQ(sum, 9);
}

void run_renamed_listing() {
  const int n = 4;
  const auto x = to_device<Default>(std::vector<double>{1, -2, 3, -4});
  const Kokkos::View<int*> kept("kept", n);
  // clang-format off
  double energy = 0;
  tilework::parallel_reduce("energy", n, KOKKOS_LAMBDA(int i, double& sum) { sum += x(i) * x(i); }, energy);

  int count = 0;
  tilework::parallel_scan("pack", n, KOKKOS_LAMBDA(int i, int& place, bool is_final) {
    if (x(i) <= 0) return;
    if (is_final) kept(place) = i;
    ++place;
  }, count);
  // clang-format on
  EXPECT_EQ(energy, 30);
  EXPECT_EQ(count, 2);
  EXPECT_EQ(to_host(kept), (std::vector<int>{0, 2, 0, 0}));

  const Kokkos::View<double*> halves("halves", n);
  const auto accumulate = KOKKOS_LAMBDA(int i, double& sum, bool is_final) {
    sum += x(i) / 2;
    if (is_final) halves(i) = sum;
  };
  static_assert(
      Scan::takes<TunedHost, RangeOn<TunedHost>, std::remove_const_t<decltype(accumulate)>>());
  tilework::parallel_scan(n, accumulate);
  EXPECT_EQ(to_host(halves), (std::vector<double>{0.5, -0.5, 1, -1}));
}

TEST(Renaming, RunsTheManualsListing) { run_renamed_listing(); }

}  // namespace
}  // namespace tilework::test
