// A group-sequential test: few looks, each with a fifth of the risk.
#include "answers/undecided.hpp"

#include "answers/comparison.hpp"

namespace tilework::bench {

bool is_time_to_look(int rounds, int least_rounds) {
  int look = least_rounds;
  while (look < rounds) look += (look + 1) / 2;
  return look == rounds;
}

void add_undecided(const Report& before, const Report& after, std::set<std::string>& names) {
  if (before.rows.empty()) return;
  CompareOptions options;
  options.confidence_percent = 99;
  for (const ComparedCase& entry : compare(before, after, options).cases) {
    const bool is_timed = entry.old_time > 0 && entry.new_time > 0;
    if (is_timed && entry.change == Change::cannot_tell) names.insert(entry.name);
  }
}

}  // namespace tilework::bench
