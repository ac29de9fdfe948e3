// Counts how a simulated run of two builds fares: paired_trials TRIALS NOISE_PERCENT SAMPLES
#include <iostream>

#include "paired_simulation.hpp"

int main(int argc, char** argv) {
  using namespace tilework::bench;
  if (argc != 4) {
    std::cerr << "usage: paired_trials TRIALS NOISE_PERCENT SAMPLES\n";
    return 2;
  }
  const int trials = std::stoi(argv[1]);
  const simulation::PairedRun same{.deviation = std::stod(argv[2]) / 100,
                                   .samples = std::stoi(argv[3])};
  simulation::PairedRun slowed = same;
  slowed.slowdown = 1.2;
  simulation::Noise noise(1);
  double undecided = 0;
  int alarms = 0;
  int caught = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Comparison calm = same.play(noise);
    undecided += static_cast<double>(calm.count(Change::cannot_tell));
    alarms += calm.count(Change::slower) > 0;
    caught += slowed.play(noise).cases[0].change == Change::slower;
  }
  std::cout << 100 - 100 * undecided / trials / same.cases << "% of the cases decided. Of "
            << trials << " trials, a build was slower than itself in " << alarms
            << ", and 20% more time was caught in " << caught << "\n";
}
