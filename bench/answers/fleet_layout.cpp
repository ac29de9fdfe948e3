// Checks that every host reported, ran without fault, and is as large as its like.
#include "answers/fleet_layout.hpp"

#include <algorithm>

#include "answers/fleet_speed.hpp"
#include "answers/hardware.hpp"
#include "answers/remarks.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

// The kernel's share of the memory varies a little; one module of 32 is 3%.
constexpr double least_share_of_memory = 0.98;

std::string without_domain(const std::string& host) { return host.substr(0, host.find('.')); }

struct NodeSize {
  double cores = 0, gpus = 0, memory = 0;
};

// Of two in the middle the larger counts, since faults only take away.
double upper_median(std::vector<NodeSize>& sizes, double NodeSize::*field) {
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::nth_element(sizes.begin(), middle, sizes.end(),
                   [&](const NodeSize& a, const NodeSize& b) { return a.*field < b.*field; });
  return (*middle).*field;
}

void find_shortfalls(const NodeSize& own, const NodeSize& usual, const std::string& against,
                     std::set<Finding>& findings) {
  const auto find = [&](const std::string& has, const std::string& should) {
    findings.insert({Fault::smaller, has + ", where " + against + " has " + should});
  };
  const auto count = [](double value) { return static_cast<std::size_t>(std::max(value, 0.0)); };
  if (own.cores < usual.cores) find(counted(count(own.cores), "core"), decimals(usual.cores, 0));
  if (own.gpus < usual.gpus) find(counted(count(own.gpus), "GPU"), decimals(usual.gpus, 0));
  if (own.memory < least_share_of_memory * usual.memory) {
    find(bytes_text(own.memory) + " of memory", bytes_text(usual.memory));
  }
}

}  // namespace

void FleetLayout::add_node(const Context& context, Nodes& nodes) {
  Node& node = nodes[context.host_name];
  node.cpu = context.machine.cpu;
  node.cores = context.machine.cores;
  node.memory_bytes = context.machine.memory_bytes;
  for (const Gpu& gpu : context.machine.gpus) {
    node.gpu = gpu.name;
    node.gpus.insert(gpu.uuid);
  }
}

void FleetLayout::add_baseline(const Report& report) { add_node(report.context, baseline_); }

void FleetLayout::add(const Report& report) {
  const Context& context = report.context;
  add_node(context, nodes_);

  auto& findings = reported_[context.host_name];
  const auto rank = context.ranks > 1 ? "rank " + std::to_string(context.rank) + ": " : "";
  for (const Omission& failure : report.failed) {
    findings.insert(
        {Fault::failed, rank + failure.name + ": " + reason_text(failure) + on_device(failure)});
  }
  for (const Row& row : report.rows) {
    if (!row.unmet.empty()) findings.insert({Fault::slow, rank + row.name + ": " + row.unmet});
  }
  if (!context.complete) {
    findings.insert({Fault::incomplete, rank + "the run did not finish (" + report.path + ")"});
  } else if (report.rows.empty() && report.failed.empty()) {
    findings.insert({Fault::cannot_tell, rank + "no case was measured (" + report.path + ")"});
  }
}

void FleetLayout::judge_hardware(Findings& findings) const {
  using Kind = std::pair<std::string, std::string>;
  const auto size_of = [](const Node& node) {
    return NodeSize{static_cast<double>(node.cores), static_cast<double>(node.gpus.size()),
                    static_cast<double>(node.memory_bytes)};
  };
  const auto check = [&](const Nodes& others, std::size_t least, const std::string& against) {
    std::map<Kind, std::vector<NodeSize>> kinds;
    for (const auto& [host, node] : others) kinds[{node.cpu, node.gpu}].push_back(size_of(node));
    std::map<Kind, NodeSize> usual;
    for (auto& [kind, sizes] : kinds) {
      if (sizes.size() < least) continue;
      usual[kind] = {upper_median(sizes, &NodeSize::cores), upper_median(sizes, &NodeSize::gpus),
                     upper_median(sizes, &NodeSize::memory)};
    }
    for (const auto& [host, node] : nodes_) {
      // A node that lost all its GPUs has no kind of its own, and meets the next with its CPU.
      const auto like =
          node.gpus.empty() ? usual.lower_bound({node.cpu, ""}) : usual.find({node.cpu, node.gpu});
      if (like == usual.end() || like->first.first != node.cpu) continue;
      find_shortfalls(size_of(node), like->second, against, findings[host]);
    }
  };
  check(nodes_, least_alike, "its like");
  check(baseline_, 1, "the baseline");
}

Findings FleetLayout::judge(const std::vector<std::string>& expected_hosts) const {
  Findings findings = reported_;
  judge_hardware(findings);

  std::set<std::string> short_names;
  for (const auto& [host, node] : nodes_) short_names.insert(without_domain(host));
  for (const auto& host : expected_hosts) {
    // Schedulers often name a node without the domain that it gives itself, or the reverse.
    if (nodes_.contains(host) || short_names.contains(host)) continue;
    if (nodes_.contains(without_domain(host))) continue;
    findings[host].insert({Fault::absent, "no report"});
  }
  return findings;
}

}  // namespace tilework::bench
