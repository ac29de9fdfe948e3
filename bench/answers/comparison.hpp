// Pairs the cases of two reports, and gives each a verdict.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "answers/commands.hpp"
#include "model/report.hpp"

namespace tilework::bench {

/// From the gravest down.
enum class Change { failed, vanished, slower, cannot_tell, faster, same, added };

const char* change_name(Change change);

/// The new time over the old one, and the bounds that the verdict rests on.
struct Interval {
  double ratio = 1;
  double low = 1;
  double high = 1;
};

struct ComparedCase {
  std::string name;
  std::string workload;
  Change change = Change::cannot_tell;
  std::string note;
  double old_time = 0;  // 0 where there is none
  double new_time = 0;
  std::optional<Interval> interval;
};

struct Comparison {
  std::vector<ComparedCase> cases;
  std::vector<std::string> warnings;

  [[nodiscard]] std::size_t count(Change change) const;
  [[nodiscard]] int exit_code() const;
};

/// Throws BadInput if there is nothing to compare.
Comparison compare(const Report& before, const Report& after, const CompareOptions& options);

}  // namespace tilework::bench
