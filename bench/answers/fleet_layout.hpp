// Finds what is wrong with a fleet apart from speed: its hosts, ranks and hardware.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "answers/finding.hpp"
#include "model/report.hpp"

namespace tilework::bench {

class FleetLayout {
 public:
  void add(const Report& report);
  void add_baseline(const Report& report);

  /// Failed cases, unmet expectations, incomplete and missing ranks of a host, shared GPUs and
  /// cores, smaller nodes, and those of the expected hosts that are absent.
  [[nodiscard]] Findings judge(const std::vector<std::string>& expected_hosts) const;

  /// A sentence for each job that lacks reports, whose hosts are unknown.
  [[nodiscard]] std::vector<std::string> missing_ranks() const;

 private:
  struct Node {
    std::string cpu, gpu;
    int cores = 0;
    std::uint64_t memory_bytes = 0;
    std::set<std::string> gpus;  // that any of its ranks can see
  };
  using Nodes = std::map<std::string, Node>;

  using Ranks = std::set<int>;

  /// The ranks of one job on one host.
  struct Tenants {
    std::size_t expected = 0;
    Ranks ranks;
    std::map<std::string, Ranks> by_gpu;
    std::map<int, std::vector<int>> affinity;  // by rank
  };

  /// By the job's name and number of ranks, then by host.
  using Jobs = std::map<std::pair<std::string, int>, std::map<std::string, Tenants>>;

  static void add_node(const Context& context, Nodes& nodes);
  void judge_ranks(Findings& findings) const;
  void judge_hardware(Findings& findings) const;

  Nodes nodes_, baseline_;
  Jobs jobs_;
  Findings reported_;
};

}  // namespace tilework::bench
