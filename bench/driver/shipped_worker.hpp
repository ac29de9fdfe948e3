// Lets a suite for a user's worker name Tilework's own workloads too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/plan.hpp"

namespace tilework::bench {

/// The key of the shipped worker among the files of a case that it runs.
inline constexpr const char* shipped_worker_name = "(the shipped worker)";

class ShippedWorker {
 public:
  /// Adds to the catalogue of `program` the shipped workloads for each name in the suite that it
  /// has nothing for.
  ShippedWorker(const Suite& suite, const std::string& program, Catalogue& catalogue);

  /// Hands it the cases of those workloads, and adds their costs.
  void take_cases(const Suite& suite, std::vector<PlannedCase>& cases);

  /// Says which build those cases measure, if there are any.
  void add_flag(std::vector<Flag>& flags) const;

 private:
  std::optional<WorkerProcess> process_;
  Build build_;
  std::vector<std::string> workloads_;
  std::size_t cases_ = 0;
};

}  // namespace tilework::bench
