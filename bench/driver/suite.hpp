// A suite as its file gives it, checked as far as is possible without knowing the workloads.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace tilework::bench {

inline constexpr std::size_t largest_suite_mebibytes = 1;
inline constexpr int most_rounds = 1000;
inline constexpr double most_cases = 10'000;

/// The value or list under one key, as text.
struct Values {
  std::string place;  // such as "cases[2].size", for messages
  std::vector<std::string> items;
};

struct Measure {
  int rounds = 5;
  int max_rounds = 15;
  double precision = 0.02;
  double seconds = 1e6;
  double sample_seconds = 0.05;
  double timeout_seconds = 300;
  double paired_seconds = 270;  // for the undecided cases of several workers; 0 for one worker
};

/// Least values; 0 expects nothing.
struct Expectation {
  double fraction_of_copy = 0;
  double gb_per_second = 0;
  double gflop_per_second = 0;
  double ratio_to_peer = 0;
};

/// One item of `cases`, with what it inherits from the suite.
struct Entry {
  Values workloads;
  Values impls;
  Values backends;  // empty for all of the suite's
  Values threads;
  Values caches;
  Values queues;
  std::map<std::string, Values> axes;  // all other keys
  Expectation expect;
  double sample_seconds = 0;
  bool optional = false;
};

/// The keys of an entry that are not axes.
extern const std::vector<std::string> entry_keys;

struct Suite {
  std::string path;
  Values backends;  // empty for all that are built
  std::string filter;
  bool all_devices = false;
  bool check_only = false;
  Measure measure;
  std::vector<Entry> entries;
  std::string text;  // the document, as one line
};

/// Throws BadInput if `count` passes the limit.
void require_few_cases(const std::string& place, double count);

/// Throws BadInput with the file, the place and the cause. A paired run has several workers.
Suite read_suite(const std::string& path, bool is_paired = false);

/// The document with its defaults, and the backends and filter that `suite` has now.
std::string resolved_suite(const Suite& suite);

}  // namespace tilework::bench
