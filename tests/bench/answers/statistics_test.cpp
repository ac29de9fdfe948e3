// Holds the distributions to closed forms and to printed tables.
#include "model/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "simulation.hpp"

namespace tilework::bench {

TEST(Statistics, TMatchesItsClosedForms) {
  for (const double tail : {0.4, 0.025, 1e-3, 1e-7}) {
    const double cauchy = 1 / std::tan(std::numbers::pi * tail);
    const double two = (1 - 2 * tail) / std::sqrt(2 * tail * (1 - tail));
    EXPECT_NEAR(t_critical(tail, 1) / cauchy, 1, 1e-6);
    EXPECT_NEAR(t_critical(tail, 2) / two, 1, 1e-6);
  }
}

TEST(Statistics, CriticalValuesMatchTheTables) {
  EXPECT_NEAR(t_critical(0.025, 4), 2.776, 1e-3);
  EXPECT_NEAR(t_critical(0.001, 10), 4.144, 1e-3);
  EXPECT_NEAR(t_critical(0.005, 100), 2.626, 1e-3);
  EXPECT_NEAR(t_critical(0.025, 1e5), 1.960, 1e-3);
  EXPECT_NEAR(normal_critical(0.025), 1.960, 1e-3);
  EXPECT_NEAR(normal_critical(1e-6), 4.753, 1e-3);
}

TEST(Statistics, QuantilesInterpolate) {
  EXPECT_EQ(quantile({7}, 0.25), 7);
  EXPECT_EQ(quantile({40, 10, 30, 20}, 0.25), 17.5);
  EXPECT_EQ(quantile({40, 10, 30, 20}, 1), 40);
}

TEST(Statistics, RobustDeviationIsUnbiasedAndIgnoresAnOutlier) {
  simulation::Noise noise(3);
  for (const std::size_t count : {3, 4, 5, 50}) {
    double sum = 0;
    for (int i = 0; i < 1000; ++i) sum += robust_deviation(logarithms(noise.samples(1, 1, count)));
    EXPECT_NEAR(sum / 1000, 1, 0.1) << count;
  }
  EXPECT_EQ(robust_deviation({9, 10, 11, 10.5, 1000}), robust_deviation({9, 10, 11, 10.5, 12}));
}

}  // namespace tilework::bench
