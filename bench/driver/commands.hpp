// The commands that need a worker. Each returns its exit code, and throws on bad input.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace tilework::bench {

struct RunOptions {
  std::string suite;
  std::vector<std::string> workers;  // none for the shipped one
  std::vector<std::string> outputs;  // none, or one for each worker
  std::string filter;
  std::vector<std::string> backends;
  bool resume = false;
  bool dry_run = false;
};

struct ListOptions {
  std::string worker;
  std::string prefix;  // of the workloads to show in full
};

int run_command(const RunOptions& options, std::ostream& out);
int list_command(const ListOptions& options, std::ostream& out);

}  // namespace tilework::bench
