// Holds what workloads register while the program starts.
#include "worker/registry.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "release.hpp"

namespace tilework::bench {
namespace {

struct Registered {
  std::vector<Description> descriptions;
  std::vector<detail::ProblemEntry> problems;
  std::vector<detail::ImplementationEntry> implementations;
};

std::map<std::string, Registered>& registry() {
  static std::map<std::string, Registered> workloads;
  return workloads;
}

// What a program that merely links tilework::bench can say.
detail::BuildEntry program_build{"unknown", "", "", ""};

Build describe(const detail::BuildEntry& entry) {
  const std::string flags = entry.flags;
  constexpr std::string_view option = "-march=";
  const std::size_t last = flags.rfind(option);
  std::string arch = last == std::string::npos ? "" : flags.substr(last + option.size());
  arch = arch.substr(0, arch.find(' '));
  return {tilework_release, entry.commit, entry.compiler, flags,
          entry.type,       arch,         kokkos_release, ""};
}

std::string type_of(const detail::Instance& instance) {
  std::string name = instance.type;
  if (instance.channels > 0) name.append("c").append(std::to_string(instance.channels));
  return name;
}

template <class Entry, class Condition>
const Entry& find_entry(const std::vector<Entry>& entries, const std::string& backend,
                        const std::string& type, Condition condition) {
  for (const Entry& entry : entries) {
    const detail::Instance& instance = entry.instance;
    if (instance.backend == backend && type_of(instance) == type && condition(entry)) return entry;
  }
  throw std::logic_error("nothing is registered for " + type + " on " + backend);
}

ImplementationInfo describe(const detail::ImplementationEntry& entry, const Registered& workload) {
  const detail::Instance& instance = entry.instance;
  const auto is_its_problem = [&](const detail::ProblemEntry& problem) {
    return *problem.instance.problem == *instance.problem;
  };
  if (std::none_of(workload.problems.begin(), workload.problems.end(), is_its_problem)) {
    throw std::logic_error(std::string(instance.workload) + ": '" + entry.name + "' on " +
                           type_of(instance) + " takes a problem that `describe` did not register");
  }
  return {entry.name,
          instance.backend,
          type_of(instance),
          entry.call,
          entry.origin != detail::Origin::ours,
          entry.origin == detail::Origin::threaded_peer};
}

WorkloadInfo describe(const std::string& name, const Registered& workload) {
  if (workload.descriptions.size() != 1 || workload.descriptions[0].cost == nullptr) {
    throw std::logic_error(name + ": a workload needs exactly one `describe`, with a cost");
  }
  WorkloadInfo info{name, workload.descriptions[0].summary, {}, workload.descriptions[0].axes, {}};
  std::set<std::string> seen;
  for (const detail::ProblemEntry& problem : workload.problems) {
    const std::string type = type_of(problem.instance);
    if (seen.insert(type).second) info.types.push_back({type, problem.element_bytes});
  }
  for (const detail::ImplementationEntry& entry : workload.implementations) {
    const ImplementationInfo& added = info.implementations.emplace_back(describe(entry, workload));
    if (!seen.insert(added.name + "/" + added.backend + "/" + added.type).second) {
      throw std::logic_error(name + ": '" + added.name + "' is registered twice");
    }
  }
  std::stable_partition(info.implementations.begin(), info.implementations.end(),
                        [](const ImplementationInfo& each) { return !each.peer; });
  return info;
}

}  // namespace

void detail::enrol(const BuildEntry& entry) { program_build = entry; }

void detail::enrol(const char* workload, const Description& description) {
  registry()[workload].descriptions.push_back(description);
}

void detail::enrol(const ProblemEntry& entry) {
  registry()[entry.instance.workload].problems.push_back(entry);
}

void detail::enrol(const ImplementationEntry& entry) {
  registry()[entry.instance.workload].implementations.push_back(entry);
}

Catalogue registered_workloads() {
  Catalogue catalogue;
  catalogue.build = describe(program_build);
  for (const auto& [name, workload] : registry()) {
    catalogue.workloads.push_back(describe(name, workload));
    for (const detail::ProblemEntry& problem : workload.problems) catalogue.debug |= problem.debug;
  }
  for (const detail::ProblemEntry& problem : registry().at(copy_limit_workload).problems) {
    catalogue.backends.emplace_back(problem.instance.backend);
  }
  return catalogue;
}

Cost cost_of(const Case& c) {
  const Cost cost = registry().at(c.workload).descriptions.at(0).cost(c);
  return {cost.bytes, cost.memory > 0 ? cost.memory : cost.bytes, cost.flops};
}

const detail::ProblemEntry& problem_entry(const Case& c, const std::string& backend) {
  return find_entry(registry().at(c.workload).problems, backend, c.text("type"),
                    [](const auto& /*entry*/) { return true; });
}

const detail::ImplementationEntry& implementation_entry(const Case& c, const std::string& backend,
                                                        const std::string& name) {
  return find_entry(registry().at(c.workload).implementations, backend, c.text("type"),
                    [&](const auto& entry) { return entry.name == name; });
}

}  // namespace tilework::bench
