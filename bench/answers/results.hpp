// Merges reports into one matrix of problems by platforms, which tables and pages show.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "answers/remarks.hpp"
#include "model/report.hpp"

namespace tilework::bench {

/// Measurements on one platform are alike, and are merged into their median.
struct Platform {
  int order = 0;  // serial, then OpenMP, then GPUs
  std::string backend;
  std::string hardware;
  int threads = 0;  // 0 on a GPU
  std::size_t build = 0;

  [[nodiscard]] auto key() const { return std::tie(order, backend, hardware, threads, build); }
  bool operator<(const Platform& other) const { return key() < other.key(); }
};

struct Measurement {
  std::string host;
  std::string device;
  std::string date;
  double time = 0;
  double fraction_of_copy = 0;
  double rate = 0;  // bytes or flops a second
  std::vector<double> samples;
};

/// One implementation of one problem on one platform.
struct Cell {
  std::vector<Measurement> measurements;  // one for each report and device
  std::string call;
  bool failed = false;  // anywhere; a peer's wrong result counts
  bool misses_expectation = false;
  bool counts_flops = false;
  bool in_cache = false;
  bool launch_bound = false;

  [[nodiscard]] bool timed() const { return !measurements.empty(); }
  [[nodiscard]] const char* mark() const { return launch_bound ? "~" : in_cache ? "*" : " "; }
  [[nodiscard]] double time() const;
  [[nodiscard]] double fraction_of_copy() const;
  [[nodiscard]] double rate() const;
  /// In GB/s, which is followed by `byte_unit`; or in GFLOP/s, which says so.
  [[nodiscard]] std::string rate_text(const char* byte_unit = "") const;
  /// Of all measurements.
  [[nodiscard]] std::vector<double> samples() const;
};

struct Problem {
  std::string workload;
  Axes axes;  // with "cache" where it is cold, and "queue" where calls share a fence
  double bytes = 0;
  std::map<Platform, std::map<std::string, Cell>> cells;
  std::set<std::string> implementations;  // that were tried anywhere

  /// Null where the implementation was not tried.
  [[nodiscard]] const Cell* find(const Platform& platform, const std::string& impl) const;
};

std::string axis_or_empty(const Axes& axes, const char* axis);

Axes type_and_size(const Axes& axes);

/// Those that are neither type nor size.
Axes other_axes(Axes axes);

/// "i32 2^24 window=5".
std::string axes_text(const Axes& axes);

/// The problems of one workload, with sizes in rising order.
struct Section {
  std::string workload;
  Axes common;  // the axes, other than type and size, that have one value throughout
  std::vector<const Problem*> problems;
  std::vector<std::string> implementations;  // "tilework" first, then our others, then the peers

  [[nodiscard]] std::string title() const;
  [[nodiscard]] std::string label(const Problem& problem) const;
};

struct Results {
  std::map<std::string, Problem> problems;
  std::map<Platform, std::set<std::string>> platforms;  // with their hosts
  std::vector<Build> builds;
  std::map<std::string, std::map<std::string, std::set<std::size_t>>> builds_of;  // backend, model
  std::set<std::string> ours, peers;
  std::set<std::string> dates;
  Remarks remarks;

  void add(const Report& report);

  [[nodiscard]] std::vector<Section> sections() const;

  /// All problems as one section.
  [[nodiscard]] Section whole() const;

  /// What tells the platform from the others on its hardware: "openmp, 16 threads".
  [[nodiscard]] std::string short_name(const Platform& platform) const;
  /// Its hardware, if its backend also ran on other hardware.
  [[nodiscard]] std::string telling_hardware(const Platform& platform) const;
  /// Both together.
  [[nodiscard]] std::string name(const Platform& platform) const;

  struct Lead {
    std::string peer;
    double ratio = 0;     // above 1 where ours is faster
    bool is_tie = false;  // the ratio is within the noise

    /// "2.00x", or "(1.01)" for a tie.
    [[nodiscard]] std::string text(const std::string& times_sign) const;
  };

  /// How one of our implementations stands against the fastest peer, if both were timed.
  [[nodiscard]] std::optional<Lead> lead(const Problem& problem, const Platform& platform,
                                         const std::string& impl) const;
};

}  // namespace tilework::bench
