// A test of BiCGStab over two ranks, which are two threads.
#include <gtest/gtest.h>
#include <tilework/solvers.hpp>

#include <atomic>
#include <span>
#include <thread>

#ifdef KOKKOS_ENABLE_SERIAL
namespace tilework::test {
namespace {

using RankVector = Kokkos::View<double*, Kokkos::Serial>;

class TwoRanks {
 public:
  /// Returns the other rank's value.
  double swap(int rank, double value) {
    const int turn = turns_[rank];
    values_[turn % 2][rank] = value;
    ++turns_[rank];
    while (turns_[1 - rank] <= turn) std::this_thread::yield();
    return values_[turn % 2][1 - rank];
  }

 private:
  std::atomic<int> turns_[2] = {};
  double values_[2][2] = {};
};

/// Half of a ring, around which a flow runs.
struct HalfRing {
  using value_type = double;
  static constexpr int rows = 8;

  TwoRanks* ranks;
  int rank;

  std::size_t size() const { return rows; }

  void apply(const Kokkos::Serial&, const RankVector& x, const RankVector& y) const {
    const double before = ranks->swap(rank, x(rows - 1));
    const double after = ranks->swap(rank, x(0));
    for (int i = 0; i < rows; ++i) {
      y(i) = 3 * x(i) - 1.3 * (i > 0 ? x(i - 1) : before) - 0.7 * (i < rows - 1 ? x(i + 1) : after);
    }
  }

  void sum_across_ranks(std::span<double> values) const {
    for (double& value : values) value += ranks->swap(rank, value);
  }
};

TEST(BicgstabOnRanks, SeesAWaveAcrossThem) {
  const Kokkos::Serial exec;
  TwoRanks ranks;
  const RankVector b[] = {RankVector("b", HalfRing::rows), RankVector("b", HalfRing::rows)};
  const RankVector x[] = {RankVector("x", HalfRing::rows), RankVector("x", HalfRing::rows)};
  b[0](3) = 1;
  b[1](3) = -1;
  const auto solve = [&](int rank) {
    const auto result = sparse::bicgstab(exec, HalfRing{&ranks, rank}, b[rank], x[rank]);
    EXPECT_TRUE(result.converged()) << result.message;
  };
  std::thread second(solve, 1);
  solve(0);
  second.join();
  EXPECT_NEAR(3 * x[0](3) - 1.3 * x[0](2) - 0.7 * x[0](4), 1, 1e-7);
  EXPECT_NEAR(3 * x[1](0) - 1.3 * x[0](7) - 0.7 * x[1](1), 0, 1e-7);
}

}  // namespace
}  // namespace tilework::test
#endif
