// Computes performance portability from efficiencies.
#include "answers/portability.hpp"

#include <algorithm>
#include <limits>

namespace tilework::bench {
namespace {

class HarmonicMean {
 public:
  void add(double value) {
    ++count_;
    has_zero_ |= value <= 0;
    if (value > 0) reciprocals_ += 1 / value;
  }
  [[nodiscard]] double value() const { return has_zero_ ? 0 : count_ / reciprocals_; }

 private:
  double count_ = 0;
  double reciprocals_ = 0;
  bool has_zero_ = false;
};

double best_time(const std::map<std::string, Cell>& cells) {
  double best = std::numeric_limits<double>::infinity();
  for (const auto& [name, cell] : cells) {
    if (cell.timed()) best = std::min(best, cell.time());
  }
  return best;
}

}  // namespace

std::vector<Portability> portability(const std::vector<const Problem*>& problems,
                                     const std::vector<std::string>& implementations) {
  struct Means {
    HarmonicMean of_best, of_copy;
  };
  std::vector<Portability> scores;
  for (const auto& impl : implementations) {
    Portability score;
    std::map<Platform, Means> by_platform;
    for (const Problem* problem : problems) {
      if (!problem->has(impl)) continue;
      ++score.problems;
      for (const auto& [platform, cells] : problem->cells) {
        const Cell* cell = problem->find(platform, impl);
        const bool works = cell != nullptr && !cell->failed;
        by_platform[platform].of_best.add(works ? best_time(cells) / cell->time() : 0);
        by_platform[platform].of_copy.add(works ? std::min(cell->fraction_of_copy(), 1.0) : 0);
      }
    }
    if (score.problems == 0) continue;
    Means overall;
    for (const auto& [platform, means] : by_platform) {
      score.efficiency[platform] = means.of_best.value();
      overall.of_best.add(means.of_best.value());
      overall.of_copy.add(means.of_copy.value());
    }
    score.impl = impl;
    score.of_best = overall.of_best.value();
    score.of_copy = overall.of_copy.value();
    scores.push_back(std::move(score));
  }
  return scores;
}

std::vector<Portability> portability(const Results& results) {
  std::vector<const Problem*> all;
  for (const auto& [key, problem] : results.problems) all.push_back(&problem);
  return portability(all, results.implementations());
}

}  // namespace tilework::bench
