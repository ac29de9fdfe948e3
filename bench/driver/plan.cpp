// The product of entries, workloads, backends, problems, threads, cache states and implementations.
#include "driver/plan.hpp"

#include <regex.h>

#include <algorithm>
#include <set>

#include "driver/problems.hpp"
#include "driver/spelling.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

bool names_backend(const std::vector<std::string>& names, const std::string& backend) {
  const auto means_it = [&](const std::string& name) { return means_backend(name, backend); };
  return names.empty() || std::any_of(names.begin(), names.end(), means_it);
}

bool means_implementation(const std::string& name, const ImplementationInfo& impl) {
  return name == impl.name || name == "all" || (name == "ours" && !impl.peer);
}

/// The one that stands for a name in expectations, and among the skipped cases.
std::string leading_implementation(const std::string& name) {
  return name == "all" || name == "ours" ? "tilework" : name;
}

/// POSIX's, because <regex> is slow to compile and overflows the stack on long patterns.
class Filter {
 public:
  explicit Filter(const std::string& pattern) {
    constexpr std::size_t longest = 1000;
    // Nested counts such as a{99}{99}{99} would take all memory to compile.
    if (pattern.size() > longest || pattern.find('{') != std::string::npos ||
        regcomp(&regex_, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
      refuse("filter", in_quotes(pattern) + " is no extended regular expression of at most " +
                           std::to_string(longest) + " characters without braces");
    }
  }
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;
  ~Filter() { regfree(&regex_); }

  [[nodiscard]] bool passes(const std::string& name) const {
    return regexec(&regex_, name.c_str(), 0, nullptr, 0) == 0;
  }

 private:
  regex_t regex_{};
};

/// Where and how a problem runs, and what that adds to a case's name.
struct Setting {
  int threads;
  std::string cache;
  int gpu;
  std::string suffix;
  int queue = 1;
};

std::vector<Setting> with_queues(const Entry& entry, const std::vector<Setting>& settings) {
  std::vector<Setting> all;
  for (const Setting& setting : settings) {
    for (const std::string& length : entry.queues.items) {
      Setting& queued = all.emplace_back(setting);
      queued.queue = std::stoi(length);
      if (queued.queue > 1) queued.suffix += "/queue:" + length;
    }
  }
  return all;
}

class Planner {
 public:
  Planner(const Suite& suite, const Allocation& allocation)
      : suite_(suite), allocation_(allocation), filter_(suite.filter), expander_(suite.path) {}

  std::vector<PlannedCase> plan() {
    for (const Entry& entry : suite_.entries) {
      place_ = "cases[" + std::to_string(&entry - suite_.entries.data()) + "]";
      for (const std::string& name : entry.workloads.items) add_workloads(entry, name);
    }
    if (cases_.empty()) refuse("cases", "none is left after the filter and the choice of backends");
    return std::move(cases_);
  }

 private:
  void add_workloads(const Entry& entry, const std::string& name) {
    std::vector<std::string> known;
    bool is_found = false;
    for (const WorkloadInfo& workload : allocation_.catalogue.workloads) {
      known.push_back(workload.name);
      if (!means_workload(name, workload.name)) continue;
      is_found = true;
      add_workload(entry, workload);
    }
    if (!is_found && !entry.optional) require_known(entry.workloads.place, "workload", name, known);
  }

  void add_workload(const Entry& entry, const WorkloadInfo& workload) {
    std::vector<std::string> known = {"all", "ours"};
    for (const ImplementationInfo& impl : workload.implementations) {
      if (!contains(known, impl.name)) known.push_back(impl.name);
    }
    for (const std::string& name : entry.impls.items) {
      if (entry.optional) break;
      require_known(entry.impls.place, "or unbuilt " + workload.name + " impl", name, known);
    }
    for (const std::string& backend : suite_.backends.items) {
      const std::size_t gpu_cache =
          is_gpu_backend(backend) ? allocation_.catalogue.gpu_cache_bytes : 0;
      PlannedCase common;
      common.id.workload = workload.name;
      common.id.backend = backend;
      common.place = place_;
      common.llc_bytes = gpu_cache > 0 ? gpu_cache : allocation_.resources.machine.llc_bytes;
      common.sample_seconds = entry.sample_seconds;
      // An entry for other backends is checked all the same.
      const auto problems =
          expander_.expand(place_, entry, workload, {common.llc_bytes, memory_of(backend)});
      // A family multiplies an entry, also where none of its problems becomes a case.
      require_few_cases(place_, problem_counts_[backend] += static_cast<double>(problems.size()));
      if (!names_backend(entry.backends.items, backend)) continue;
      for (const ResolvedProblem& problem : problems) {
        common.id.axes = problem.axes;
        common.values = problem.values;
        common.files = problem.files;
        for (const Setting& setting : with_queues(entry, settings(entry, backend))) {
          add_implementations(entry, workload, common, setting);
        }
      }
    }
  }

  /// That of the smallest of the rank's GPUs, or else the host's.
  [[nodiscard]] std::size_t memory_of(const std::string& backend) const {
    if (!is_gpu_backend(backend) || allocation_.gpus.empty())
      return allocation_.resources.usable_memory;
    std::uint64_t least = UINT64_MAX;
    for (const int gpu : allocation_.gpus) {
      least = std::min(least, allocation_.catalogue.gpus.at(gpu).memory_bytes);
    }
    return least;
  }

  [[nodiscard]] std::vector<Setting> settings(const Entry& entry,
                                              const std::string& backend) const {
    const bool is_openmp = backend == "openmp";
    const bool is_swept = is_openmp && !entry.threads.items.empty();
    const bool has_gpus = is_gpu_backend(backend) && !allocation_.gpus.empty();
    std::vector<Setting> all;
    for (const std::string& count :
         is_swept ? entry.threads.items : std::vector<std::string>{"all"}) {
      const int threads = !is_openmp ? 1 : count == "all" ? allocation_.threads : std::stoi(count);
      for (const std::string& cache : entry.caches.items) {
        for (const int gpu : has_gpus ? allocation_.gpus : std::vector<int>{-1}) {
          std::string suffix = is_swept ? "/threads:" + std::to_string(threads) : "";
          if (cache == "cold") suffix += "/cold";
          if (has_gpus && suite_.all_devices) suffix += "/device:" + std::to_string(gpu);
          all.push_back({threads, cache, gpu, suffix});
        }
      }
    }
    return all;
  }

  void add_implementations(const Entry& entry, const WorkloadInfo& workload, PlannedCase common,
                           const Setting& setting) {
    common.id.threads = common.values.threads = setting.threads;
    common.id.cache = setting.cache;
    common.id.queue = setting.queue;
    if (setting.queue > 1 && setting.cache == "cold") {
      common.not_applicable = "the cache cannot be cold for a queue of calls";
    }
    common.gpu = setting.gpu;
    if (setting.gpu >= 0) common.id.device = allocation_.catalogue.gpus.at(setting.gpu).uuid;
    const std::string& type = common.id.axes.at("type");
    const std::vector<std::string>& asked = entry.impls.items;
    const std::string judged = leading_implementation(asked[0]);

    for (const std::string& name : asked) {
      bool is_found = false;
      for (const ImplementationInfo& impl : workload.implementations) {
        if (impl.backend != common.id.backend || impl.type != type) continue;
        if (!means_implementation(name, impl)) continue;
        is_found = true;
        PlannedCase planned = common;
        planned.id.impl = impl.name;
        planned.id.peer = impl.peer;
        planned.call = impl.call;
        planned.own_threads = impl.own_threads && impl.backend == "openmp";
        if (impl.name == judged) planned.expect = entry.expect;
        add(std::move(planned), setting.suffix);
      }
      if (is_found || entry.optional) continue;
      PlannedCase absent = common;
      absent.id.impl = leading_implementation(name);
      absent.id.peer =
          std::any_of(workload.implementations.begin(), workload.implementations.end(),
                      [&](const auto& impl) { return impl.name == name && impl.peer; });
      absent.not_applicable = "there is none for " + type + " on " + common.id.backend;
      add(std::move(absent), setting.suffix);
    }
  }

  void add(PlannedCase planned, const std::string& suffix) {
    require_few_cases(place_, ++count_);
    CaseId& id = planned.id;
    id.name = problem_name(id.workload, id.axes) + "/" + id.backend + "/" + id.impl + suffix;
    if (!filter_.passes(id.name)) return;
    const auto [known, is_new] = index_by_name_.emplace(id.name, cases_.size());
    if (is_new) return cases_.push_back(std::move(planned));
    // A repeat runs once, and is held to all that either entry asks.
    PlannedCase& first = cases_[known->second];
    const auto raise = [](double& value, double other) { value = std::max(value, other); };
    raise(first.sample_seconds, planned.sample_seconds);
    raise(first.expect.fraction_of_copy, planned.expect.fraction_of_copy);
    raise(first.expect.gb_per_second, planned.expect.gb_per_second);
    raise(first.expect.gflop_per_second, planned.expect.gflop_per_second);
    raise(first.expect.ratio_to_peer, planned.expect.ratio_to_peer);
  }

  const Suite& suite_;
  const Allocation& allocation_;
  Filter filter_;
  ProblemExpander expander_;
  std::string place_;
  double count_ = 0;
  std::map<std::string, double> problem_counts_;  // by backend
  std::vector<PlannedCase> cases_;
  std::map<std::string, std::size_t> index_by_name_;
};

}  // namespace

bool means_workload(const std::string& name, const std::string& workload) {
  return name.ends_with('*') ? workload.starts_with(name.substr(0, name.size() - 1))
                             : workload == name;
}

std::vector<std::string> resolve_backends(const Values& names, const Catalogue& catalogue) {
  std::vector<std::string> chosen;
  for (const std::string& backend : catalogue.backends) {
    if (names_backend(names.items, backend)) chosen.push_back(backend);
  }
  for (const std::string& name : names.items) {
    if (std::none_of(chosen.begin(), chosen.end(),
                     [&](const std::string& backend) { return means_backend(name, backend); })) {
      refuse(names.place, "the backend " + in_quotes(name) + " is not built; this build has " +
                              join(catalogue.backends, ", "));
    }
  }
  return chosen;
}

std::vector<PlannedCase> plan_cases(const Suite& suite, const Allocation& allocation) try {
  return Planner(suite, allocation).plan();
} catch (const BadInput& error) {
  refuse(suite.path, error.what());
}

void add_cost(PlannedCase& planned, const Suite& suite, WorkerProcess& worker) {
  if (!planned.not_applicable.empty()) return;
  Request request;
  request.action = Request::Action::cost;
  request.problem = planned.values;
  const Reply reply = worker.ask(request, Measure{}.timeout_seconds);
  const std::string place =
      suite.path + ": " + planned.place + ": " + problem_name(planned.id.workload, planned.id.axes);
  if (reply.kind == "not_applicable") {
    planned.not_applicable = reply.reason;
  } else if (!reply.kind.empty()) {
    refuse(place, reply.reason);
  }
  planned.cost = {reply.bytes, reply.memory, reply.flops};
}

}  // namespace tilework::bench
