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
  [[nodiscard]] double value() const {
    return has_zero_ || count_ == 0 ? 0 : count_ / reciprocals_;
  }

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

std::vector<Portability> portability(const Section& section) {
  struct Means {
    HarmonicMean of_best, of_copy;
  };
  std::map<std::string, std::map<Platform, Means>> means;
  std::map<std::string, std::size_t> problem_counts;
  for (const Problem* problem : section.problems) {
    for (const auto& impl : problem->implementations) ++problem_counts[impl];
    for (const auto& [platform, cells] : problem->cells) {
      const double best = best_time(cells);
      for (const auto& impl : problem->implementations) {
        const Cell* cell = problem->find(platform, impl);
        const bool works = cell != nullptr && !cell->failed;
        means[impl][platform].of_best.add(works ? best / cell->time() : 0);
        if (works && cell->counts_flops) continue;  // No copy limits its speed.
        means[impl][platform].of_copy.add(works ? std::min(cell->fraction_of_copy(), 1.0) : 0);
      }
    }
  }
  std::vector<Portability> scores;
  for (const auto& impl : section.implementations) {
    Means overall;
    std::map<Platform, double> efficiency;
    for (const auto& [platform, there] : means[impl]) {
      overall.of_best.add(efficiency[platform] = there.of_best.value());
      overall.of_copy.add(there.of_copy.value());
    }
    scores.push_back(
        {impl, problem_counts[impl], efficiency, overall.of_best.value(), overall.of_copy.value()});
  }
  return scores;
}

}  // namespace tilework::bench
