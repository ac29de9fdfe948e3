// Plays a run of two builds that goes on while cases are undecided, on a clock of its own.
#pragma once

#include "answers/comparison.hpp"
#include "answers/undecided.hpp"
#include "simulation.hpp"

namespace tilework::bench::simulation {

struct PairedRun {
  int cases = 48;
  double deviation = 0.05;  // of one sample
  double slowdown = 1;      // of the first case in the new build
  int samples = 1350;       // of both builds together, that there is time for

  /// Five rounds are taken in any case.
  Comparison play(Noise& noise) const {
    constexpr int least_rounds = 5;
    Report before = empty_report();
    before.context.date = night_date(0);
    for (int i = 0; i < cases; ++i) before.rows.push_back(row(case_id("scan", 1 + i), {}));
    Report after = before;
    std::set<std::string> wanted;
    for (const Row& entry : before.rows) wanted.insert(entry.name);
    int taken = 0;
    for (int round = 0; round < least_rounds || (taken < samples && !wanted.empty()); ++round) {
      if (is_time_to_look(round, least_rounds)) {
        std::set<std::string> undecided;
        add_undecided(before, after, undecided);
        std::erase_if(wanted, [&](const std::string& name) { return !undecided.contains(name); });
      }
      for (int i = 0; i < cases; ++i) {
        if (!wanted.contains(before.rows[i].name)) continue;
        before.rows[i].samples.push_back(100 * noise.factor(deviation));
        after.rows[i].samples.push_back(100 * (i == 0 ? slowdown : 1) * noise.factor(deviation));
        taken += 2;
      }
    }
    return compare(before, after, {});
  }
};

}  // namespace tilework::bench::simulation
