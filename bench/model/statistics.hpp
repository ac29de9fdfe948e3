// The distributions and robust estimates behind samples and verdicts.
#pragma once

#include <span>
#include <vector>

namespace tilework::bench {

/// Interpolates between the sorted values, of which there must be at least one.
double quantile(std::vector<double> values, double fraction);

/// 0 for no values.
double median(std::vector<double> values);

double mean(std::span<const double> values);

/// The standard deviation as the median absolute deviation estimates it, unmoved by outliers.
double robust_deviation(std::vector<double> values);

/// Timing noise is multiplicative, so all estimates are made on logarithms.
std::vector<double> logarithms(std::span<const double> values);

/// The value that Student's t exceeds with the probability `tail`, which is at most a half.
double t_critical(double tail, double degrees_of_freedom);

/// The same for the standard normal distribution.
double normal_critical(double tail);

/// Half the width of the samples' 95% confidence interval, relative to their mean.
double relative_uncertainty(const std::vector<double>& samples);

}  // namespace tilework::bench
