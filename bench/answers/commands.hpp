// The commands that read reports. Each returns its exit code, and throws on bad input.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace tilework::bench {

/// Here and below, a folder stands for the .json files in and below it.
struct ReportOptions {
  std::vector<std::string> reports;
  std::string html, csv, svg_folder;
};

struct CompareOptions {
  std::string old_report, new_report;
  std::string old_backend, new_backend;  // both or neither
  double threshold_percent = 5;
  double confidence_percent = 95;  // that all intervals hold at once
  std::string junit;
};

struct FleetOptions {
  std::vector<std::string> reports, baseline;
  std::vector<std::string> hosts;  // lists as `expand_hosts` takes them, or files of such
  double threshold_percent = 10;
  bool all = false;  // list every host and finding, however many
};

struct HistoryOptions {
  std::vector<std::string> reports;
  std::string html;
  double threshold_percent = 5;
  int window = 14;          // runs in the rolling baseline
  bool pool_hosts = false;  // a machine is a model of CPU or GPU, not a host
};

int report_command(const ReportOptions& options, std::ostream& out);
int compare_command(const CompareOptions& options, std::ostream& out);
int fleet_command(const FleetOptions& options, std::ostream& out);
int history_command(const HistoryOptions& options, std::ostream& out);

}  // namespace tilework::bench
