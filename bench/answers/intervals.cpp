// Intervals for trimmed means (Tukey and McLaughlin's for pairs, else Yuen's), widened for drift.
#include "answers/intervals.hpp"

#include <algorithm>
#include <cmath>

#include "answers/hardware.hpp"
#include "model/statistics.hpp"

namespace tilework::bench {
namespace {

struct Estimate {
  double value = 0;
  double variance = 0;
  double freedom = 0;  // degrees of it, in the variance
  double samples = 0;
};

// Leaves out a fifth at each end, so that a disturbed launch neither moves nor blurs the result.
Estimate trimmed_mean(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const std::size_t cut = values.size() / 5;
  const auto kept = std::span(values).subspan(cut, values.size() - 2 * cut);
  for (double& value : values) value = std::clamp(value, kept.front(), kept.back());
  const double centre = mean(values);
  double squares = 1e-30;  // A coarse clock can make all samples equal.
  for (const double value : values) squares += (value - centre) * (value - centre);
  const auto count = static_cast<double>(kept.size());
  return {mean(kept), squares / (count * (count - 1)), count - 1,
          static_cast<double>(values.size())};
}

Estimate unpaired_difference(const std::vector<double>& before, const std::vector<double>& after) {
  const Estimate a = trimmed_mean(before);
  const Estimate b = trimmed_mean(after);
  const double variance = a.variance + b.variance;
  const double freedom =
      variance * variance /
      (a.variance * a.variance / a.freedom + b.variance * b.variance / b.freedom);
  return {b.value - a.value, variance, freedom, std::min(a.samples, b.samples)};
}

std::optional<Estimate> difference(const RowPair& pair) {
  const auto before = logarithms(pair.before->samples);
  auto after = logarithms(pair.after->samples);
  const auto rounds = std::min(before.size(), after.size());
  if (rounds < least_samples) return {};
  if (pair.design == RowPair::Design::same_run) {
    after.resize(rounds);
    for (std::size_t round = 0; round < rounds; ++round) after[round] -= before[round];
    return trimmed_mean(after);
  }
  return unpaired_difference(before, after);
}

// A build leaves the plain copy as it was, so a change in the copy is the machine's.
std::optional<double> copy_drift(const RowPair& pair) {
  const auto& before = pair.before->copy_samples;
  const auto& after = pair.after->copy_samples;
  if (pair.design != RowPair::Design::same_machine || before.empty() || after.empty()) return {};
  return std::abs(std::log(median(after) / median(before)));
}

// What the cases on CPUs, or those on GPUs, say of their machine.
struct Background {
  double sample_variance = 0;
  double weight = 0;  // of that variance, in degrees of freedom
  double drift = 0;
};

Background background(const std::vector<RowPair>& pairs, bool gpu) {
  constexpr double most_weight = 2;  // More lets the noisiest cases of a suite raise false alarms.
  std::vector<double> variances;
  std::vector<double> drifts;
  for (const RowPair& pair : pairs) {
    if (on_gpu(*pair.after) != gpu) continue;
    if (const auto drift = copy_drift(pair)) drifts.push_back(*drift);
    if (const auto estimate = difference(pair)) {
      // The median of a variance with few degrees of freedom lies below its mean by this factor.
      const double bias = std::pow(1 - 2 / (9 * estimate->freedom), 3);
      variances.push_back(estimate->variance * estimate->samples / bias);
    }
  }
  return {median(variances), std::min(most_weight, static_cast<double>(variances.size()) - 1),
          drifts.empty() ? 0 : quantile(drifts, 0.75)};
}

Shift shift_of(const RowPair& pair, const Estimate& own, const Background& others, double risk,
               double cases) {
  // A few samples often agree by chance, so a variance below the others' is drawn towards theirs.
  const double freedom = own.freedom + others.weight;
  const double pooled =
      (own.freedom * own.variance + others.weight * others.sample_variance / own.samples) / freedom;
  const double error = std::sqrt(std::max(own.variance, pooled));
  const auto own_drift = copy_drift(pair);
  const double drift = own_drift ? std::max(*own_drift, others.drift) : 0;
  // A case can feel a neighbour on the machine more than the copy does.
  constexpr double most_sensitivity = 2;
  return {own.value, t_critical(risk / 2 / cases, freedom) * error + most_sensitivity * drift,
          t_critical(risk, freedom) * error + drift, drift};
}

}  // namespace

double ratio_margin(const std::vector<double>& samples, const std::vector<double>& others) {
  const Estimate estimate = unpaired_difference(logarithms(samples), logarithms(others));
  return t_critical(0.025, estimate.freedom) * std::sqrt(estimate.variance);
}

std::vector<std::optional<Shift>> estimate_shifts(const std::vector<RowPair>& pairs,
                                                  double confidence) {
  const Background on_cpus = background(pairs, false);
  const Background on_gpus = background(pairs, true);
  std::vector<std::optional<Shift>> shifts;
  for (const RowPair& pair : pairs) {
    auto& shift = shifts.emplace_back();
    if (const auto estimate = difference(pair)) {
      shift = shift_of(pair, *estimate, on_gpu(*pair.after) ? on_gpus : on_cpus, 1 - confidence,
                       static_cast<double>(pairs.size()));
    }
  }
  return shifts;
}

}  // namespace tilework::bench
