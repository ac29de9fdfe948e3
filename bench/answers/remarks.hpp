// Collects what went wrong in reports, or needs care.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/report.hpp"

namespace tilework::bench {

/// "crash: killed by signal 11".
std::string reason_text(const Omission& omission);

/// Each text is kept once, with the hosts that it concerns.
class Remarks {
 public:
  struct Group {
    std::string title;
    std::vector<std::string> lines;
    bool is_alarming = true;
  };

  /// Verdicts are failures and missed expectations, and notes are all else.
  enum class Part { verdicts, notes };

  void add(const Report& report);

  /// Adds only what spoils the numbers.
  void add_warnings(const Context& context);

  void add_warning(const std::string& host, const std::string& text) {
    warnings_[text].insert(host);
  }

  /// A file that gave no report, and why.
  void add_unread(const std::string& text) { unread_.push_back(text); }

  /// The groups that are not empty, gravest first.
  [[nodiscard]] std::vector<Group> groups(Part part) const;

  /// The cases that meet all their expectations.
  [[nodiscard]] Group met() const;

  [[nodiscard]] bool has_expectations() const { return !met_.empty() || !unmet_.empty(); }

  /// "Expectations: 3 met, 1 missed. 2 cases failed."
  [[nodiscard]] std::string tally() const;

  /// The groups, for a terminal.
  [[nodiscard]] std::string text(Part part) const;
  [[nodiscard]] std::string text() const { return text(Part::verdicts) + text(Part::notes); }

 private:
  using HostsByText = std::map<std::string, std::set<std::string>>;

  [[nodiscard]] Group group_of(const char* title, const HostsByText& remarks) const;

  HostsByText failed_, unmet_, met_, skipped_, warnings_, readings_;
  std::set<std::string> hosts_;
  std::vector<std::string> unread_;
};

}  // namespace tilework::bench
