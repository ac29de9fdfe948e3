// Quantiles of samples, and critical values by bisection.
#include "model/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace tilework::bench {
namespace {

// The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22).
double incomplete_beta(double x, double a, double b) {
  const bool mirrored = x > (a + 1) / (a + b + 2);  // It converges quickly only below this.
  if (mirrored) {
    x = 1 - x;
    std::swap(a, b);
  }
  double fraction = 1;
  for (int term = 60; term > 0; --term) {
    const double m = term;
    const double even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
    const double odd = -(a + m - 1) * (a + b + m - 1) * x / ((a + 2 * m - 2) * (a + 2 * m - 1));
    fraction = 1 + odd / (1 + even / fraction);
  }
  const double log_beta = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
  const double value = std::exp(a * std::log(x) + b * std::log1p(-x) - log_beta) / (a * fraction);
  return mirrored ? 1 - value : value;
}

template <class Tail>
double solve_for_tail(double tail, const Tail& tail_beyond) {
  double low = 1e-9;
  double high = 1e12;
  for (int i = 0; i < 40; ++i) {
    const double guess = std::sqrt(low * high);
    (tail_beyond(guess) > tail ? low : high) = guess;
  }
  return high;
}

}  // namespace

double quantile(std::vector<double> values, double fraction) {
  const double place = fraction * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), place - std::floor(place));
}

double median(std::vector<double> values) {
  return values.empty() ? 0 : quantile(std::move(values), 0.5);
}

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double robust_deviation(std::vector<double> values) {
  constexpr double normal_quartile = 0.6745;
  const double centre = median(values);
  for (double& value : values) value = std::abs(value - centre);
  // The median lies among the values themselves, which makes a few of them look closer to it.
  const auto count = static_cast<double>(values.size());
  return median(values) / normal_quartile * count / std::max(count - 1, 1.0);
}

std::vector<double> logarithms(std::span<const double> values) {
  std::vector<double> result;
  result.reserve(values.size());
  for (const double value : values) result.push_back(std::log(value));
  return result;
}

double t_critical(double tail, double degrees_of_freedom) {
  return solve_for_tail(tail, [&](double t) {
    const double x = degrees_of_freedom / (degrees_of_freedom + t * t);
    return incomplete_beta(x, degrees_of_freedom / 2, 0.5) / 2;
  });
}

double normal_critical(double tail) {
  return solve_for_tail(tail, [](double z) { return std::erfc(z / std::numbers::sqrt2) / 2; });
}

double relative_uncertainty(const std::vector<double>& samples) {
  if (samples.size() < 2) return std::numeric_limits<double>::infinity();
  const std::vector<double> values = logarithms(samples);
  const auto count = static_cast<double>(values.size());
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return t_critical(0.025, count - 1) * std::sqrt(squares / (count - 1) / count);
}

}  // namespace tilework::bench
