// Holds rows to what the suite expects of them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/suite.hpp"
#include "model/report.hpp"

namespace tilework::bench {

class Expectations {
 public:
  /// `rows` supply the peers.
  explicit Expectations(const std::vector<Row>& rows);

  /// What the row misses, or an empty string.
  [[nodiscard]] std::string unmet(const Row& row, const Expectation& expect) const;

 private:
  std::map<std::string, double> best_peer_times_;
};

}  // namespace tilework::bench
