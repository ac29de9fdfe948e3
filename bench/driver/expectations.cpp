// Holds rows to what the suite expects of them.
#include "driver/expectations.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace tilework::bench {
namespace {

/// The same for the implementations that compete with each other.
std::string contest_of(const Row& row) {
  return join({problem_name(row.workload, row.axes), row.backend, std::to_string(row.threads),
               row.cache, std::to_string(row.queue), row.device},
              "/");
}

void hold_to(double least, const std::string& key, double value, Row& row) {
  if (least <= 0) return;
  std::string& sentences = value >= least ? row.met : row.unmet;
  sentences = join({sentences, key + " is " + (value > 0 ? three_digits(value) : "unknown") +
                                   ", expected at least " + number_text(least)},
                   "; ");
}

}  // namespace

void judge_expectations(const std::vector<PlannedCase>& cases, std::vector<Row>& rows) {
  std::map<std::string, double> best_peer_times;
  for (const Row& row : rows) {
    if (!row.peer || row.samples.empty()) continue;
    double& best = best_peer_times.emplace(contest_of(row), row.time()).first->second;
    best = std::min(best, row.time());
  }
  for (std::size_t index = 0; index < rows.size(); ++index) {
    Row& row = rows[index];
    if (row.samples.empty()) continue;
    const Expectation& expect = cases[index].expect;
    const double ratio = best_peer_times[contest_of(row)] / row.time();
    row.met = row.unmet = "";
    hold_to(expect.fraction_of_copy, "fraction_of_copy", row.fraction_of_copy(), row);
    hold_to(expect.gb_per_second, "gb_per_second", row.bytes_per_second() / 1e9, row);
    hold_to(expect.gflop_per_second, "gflop_per_second", row.flops_per_second() / 1e9, row);
    hold_to(expect.ratio_to_peer, "ratio_to_peer", ratio, row);
  }
}

}  // namespace tilework::bench
