// In a round, one launch takes one sample of every pending case that can share a process.
#include "driver/rounds.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <list>
#include <optional>
#include <tuple>

#include "answers/undecided.hpp"
#include "driver/inputs.hpp"
#include "driver/order.hpp"
#include "driver/placement.hpp"
#include "driver/progress.hpp"
#include "driver/turn.hpp"
#include "driver/vitals.hpp"
#include "model/statistics.hpp"

namespace tilework::bench {
namespace {

using Indices = std::vector<std::size_t>;

/// A backend, a number of threads and a GPU: what the cases of one launch share.
using Place = std::tuple<std::string, int, int>;

Place place_of(const PlannedCase& planned) {
  return {planned.id.backend, planned.id.threads, planned.gpu};
}

Request measure_request(const PlannedCase& planned) {
  constexpr std::size_t cache_sizes_to_evict = 2;
  Request request;
  request.action = Request::Action::measure;
  request.problem = planned.values;
  request.backend = planned.id.backend;
  request.impl = planned.id.impl;
  request.own_threads = planned.own_threads;
  request.seconds = planned.sample_seconds;
  request.queue = planned.id.queue;
  if (planned.id.cache == "cold") request.evicted_bytes = cache_sizes_to_evict * planned.llc_bytes;
  return request;
}

/// A copy that reads and writes `bytes` in all, in the place and cache state of `planned`.
PlannedCase copy_like(PlannedCase planned, std::size_t bytes) {
  constexpr double longest_seconds = 0.02;
  planned.own_threads = false;
  planned.lender.clear();
  planned.sample_seconds = std::min(planned.sample_seconds / 2, longest_seconds);
  Case& c = planned.values;
  c.workload = copy_limit_workload;
  c.size = (bytes + 1) / 2;
  c.element_bytes = 1;
  c.settings = {{"type", "u8"}, {"size", std::to_string(c.size)}};
  return planned;
}

/// A case may move more `bytes` than its `footprint`. The copy then runs on, in the same launch.
double time_to_move(std::size_t bytes, const Reply& copy, std::size_t footprint) {
  const double further_passes =
      static_cast<double>(bytes - footprint) / static_cast<double>(footprint);
  return copy.time + further_passes * std::max(0.0, copy.time - copy.empty_launch_time);
}

std::vector<std::string> copy_implementations(const Catalogue& catalogue,
                                              const std::string& backend) {
  std::vector<std::string> names;
  for (const WorkloadInfo& workload : catalogue.workloads) {
    if (workload.name != copy_limit_workload) continue;
    for (const ImplementationInfo& impl : workload.implementations) {
      if (impl.backend == backend) names.push_back(impl.name);
    }
  }
  return names;
}

/// Takes the samples of one run.
class Sampler {
 public:
  Sampler(const Run& run, Ledger& ledger)
      : cases_(run.cases),
        measure_(run.suite.measure),
        check_only_(run.suite.check_only),
        allocation_(run.allocation),
        program_(run.program),
        ledger_(ledger),
        progress_(run.context.rank == 0) {
    for (std::size_t index = 0; index < cases_.size(); ++index) {
      groups_[place_of(cases_[index])].push_back(index);
    }
  }

  /// Adds the names of the cases that need a sample in this round. After the rounds that all get,
  /// `goes_on` chooses them.
  void start_round(int round, const std::function<bool(const Row&)>& goes_on,
                   std::set<std::string>& wanted) {
    round_ = round;
    for (std::size_t index = 0; index < cases_.size(); ++index) {
      const Row& row = ledger_.row(index);
      // After a kill, one run may be a sample ahead of another.
      const bool is_ahead = std::ssize(row.samples) > round;
      if (is_ahead || (is_due(index) && (round < measure_.rounds || goes_on(row)))) {
        wanted.insert(row.name);
      }
    }
  }

  void sample_place(const Place& place, const std::set<std::string>& wanted) {
    const Indices& group = groups_[place];
    Indices pending;
    std::copy_if(group.begin(), group.end(), std::back_inserter(pending), [&](std::size_t index) {
      return is_due(index) && wanted.contains(cases_[index].id.name);
    });
    const auto needs_copy = [&](std::size_t index) { return lacks_copy(index); };
    if (pending.empty() && std::none_of(group.begin(), group.end(), needs_copy)) return;

    auto [where, threads, gpu] = place;
    const Turn turn(ledger_.context(), gpu < 0);
    if (gpu >= 0) where += " device " + std::to_string(gpu);
    if (where == "openmp") where += " on " + counted(threads, "thread");
    progress_.start_launch(round_, where, pending.size());
    const Indices order = sampling_order(cases_, pending, round_);
    const PlannedCase& first = cases_[group.front()];
    take_vitals(first);
    if (check_only_) {
      check_cases(order);
    } else {
      for (const std::size_t index : order) sample_case(index);
      sample_copies(group);
    }
    worker_.reset();
    take_vitals(first);
    ledger_.try_to_save();
  }

 private:
  void take_vitals(const PlannedCase& planned) {
    ledger_.record_vitals(host_memory_errors());
    if (planned.gpu < 0) return;
    ledger_.record_vitals(gpu_memory_errors(planned.id.device));
    ledger_.record_vitals(gpu_state(planned.id.device).gauges);
  }

  /// Asking the driver could disturb short calls, so only a long sample is watched throughout.
  void sample_on_gpu(std::size_t index, const Request& request) {
    constexpr double long_sample_seconds = 1;
    const PlannedCase& planned = cases_[index];
    GpuWatch watch(planned.id.device);
    std::function<void()> look;
    if (request.seconds >= long_sample_seconds) look = [&] { watch.look(); };
    const Reply reply = ask(planned, request, look);
    watch.look();
    ledger_.record(index, reply, watch.mean_watts(reply));
    ledger_.record_vitals(watch.vitals(reply));
    if (const std::string causes = watch.throttle_causes(); !causes.empty()) {
      ledger_.flag({"throttled_gpu", planned.id.device + " was slowed by " + causes});
    }
  }

  [[nodiscard]] bool is_due(std::size_t index) const {
    return ledger_.is_live(index) && std::ssize(ledger_.row(index).samples) == round_ &&
           (round_ == 0 || ledger_.context().measured_seconds < measure_.seconds);
  }

  [[nodiscard]] bool lacks_copy(std::size_t index) const {
    const Row& row = ledger_.row(index);
    // Samples of one round are compared with each other, so further copies would decide nothing.
    const bool has_enough =
        measure_.paired_seconds > 0 && std::ssize(row.copy_samples) >= measure_.rounds;
    return !check_only_ && !has_enough && ledger_.is_live(index) && row.bytes > 0 &&
           row.copy_samples.size() < row.samples.size() && std::ssize(row.copy_samples) <= round_;
  }

  /// Most checks take less time than a save, so they are saved together.
  void check_cases(const Indices& order) {
    // A broken kernel would cost a timeout or a new launch in each of its many cases.
    std::map<std::string, Reply> refusals;  // by workload
    for (const std::size_t index : order) {
      const PlannedCase& planned = cases_[index];
      progress_.start_case(planned.id.name);
      if (const auto found = refusals.find(planned.id.workload); found != refusals.end()) {
        ledger_.record(index, found->second);
        continue;
      }
      Request request = measure_request(planned);
      request.action = Request::Action::check;
      request.validate = true;
      ledger_.record(index, ask(planned, request));
      if (worker_->is_usable()) continue;
      Reply& refusal = refusals[planned.id.workload];
      refusal.kind = "not_run";
      refusal.reason = "an earlier case of the workload ended the worker";
      ledger_.try_to_save();
    }
    ledger_.try_to_save();
  }

  void sample_case(std::size_t index) {
    const PlannedCase& planned = cases_[index];
    progress_.start_case(planned.id.name);
    if (!is_due(index)) return;
    Request request = measure_request(planned);
    request.validate = ledger_.row(index).samples.empty();
    if (planned.gpu >= 0) {
      sample_on_gpu(index, request);
    } else {
      ledger_.record(index, ask(planned, request));
    }
    ledger_.try_to_save();
  }

  /// Rows with the same footprint, cache state and queue share one measurement.
  void sample_copies(const Indices& group) {
    std::map<std::tuple<std::string, std::size_t, int>, Indices> alike;
    for (const std::size_t index : group) {
      const Row& row = ledger_.row(index);
      if (lacks_copy(index))
        alike[{row.cache, footprint(cases_[index], row), row.queue}].push_back(index);
    }
    progress_.start_copies();
    for (const auto& [key, indices] : alike) {
      const std::size_t bytes = std::get<1>(key);
      const Reply copy = fastest_copy(indices[0], bytes);
      for (const std::size_t index : indices) {
        // A machine on which a plain copy fails cannot vouch for the case either.
        if (!copy.kind.empty()) {
          ledger_.record(index, copy);
        } else {
          ledger_.record_copy(index, time_to_move(ledger_.row(index).bytes, copy, bytes));
        }
      }
      ledger_.try_to_save();
    }
  }

  Reply fastest_copy(std::size_t index, std::size_t bytes) {
    const PlannedCase copy = copy_like(cases_[index], bytes);
    Request request = measure_request(copy);
    request.validate = ledger_.row(index).copy_samples.empty();
    Reply fastest;
    for (const std::string& impl :
         turned(copy_implementations(allocation_.catalogue, copy.id.backend), round_)) {
      request.impl = impl;
      Reply reply = ask(copy, request);
      if (!reply.kind.empty()) {
        reply.reason = "the copy of its size failed (" + reply.kind + "): " + reply.reason;
        if (reply.kind == "wrong") reply.kind = "error";
        return reply;
      }
      if (fastest.time == 0 || reply.time < fastest.time) fastest = reply;
    }
    return fastest;
  }

  /// Launches a worker if there is none that suits the case.
  Reply ask(const PlannedCase& planned, const Request& request,
            const std::function<void()>& meanwhile = nullptr) {
    const auto start = std::chrono::steady_clock::now();
    if (!worker_ || !worker_->is_usable() || has_own_threads_ != planned.own_threads ||
        lender_ != planned.lender) {
      lender_ = planned.lender;
      worker_.emplace(lender_.empty() ? program_ : lender_,
                      place_worker(planned, allocation_, ledger_.context().local_ranks));
      has_own_threads_ = planned.own_threads;
    }
    Reply reply = worker_->ask(request, measure_.timeout_seconds + 2 * request.seconds, meanwhile);
    if (reply.kind.empty() && reply.queue != request.queue) {
      reply.kind = "not_applicable";
      reply.reason = "this worker is of a release that cannot queue calls";
    }
    ledger_.record_seconds(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    // Each launch reads these anew, and a row must not mix two versions.
    const Context& context = ledger_.context();
    watch_.require_unchanged(program_, context.build.fingerprint);
    for (const auto& [name, path] : planned.files) {
      watch_.require_unchanged(path, context.inputs.at(name));
    }
    return reply;
  }

  const std::vector<PlannedCase>& cases_;
  const Measure& measure_;
  bool check_only_;
  const Allocation& allocation_;
  const std::string& program_;
  Ledger& ledger_;
  Progress progress_;
  FileWatch watch_;
  std::map<Place, Indices> groups_;
  int round_ = 0;
  std::optional<WorkerProcess> worker_;
  bool has_own_threads_ = false;
  std::string lender_;
};

bool has_another_round(int round, const Measure& measure, const std::vector<Ledger>& ledgers) {
  double seconds = 0;
  for (const Ledger& ledger : ledgers) seconds += ledger.context().measured_seconds;
  return round < measure.max_rounds || (round < most_rounds && seconds < measure.paired_seconds);
}

/// One worker's cases go on until they are precise, and those of several until they are decided
/// against the first worker.
std::function<bool(const Row&)> reason_to_go_on(int round, const Measure& measure,
                                                const std::vector<Ledger>& ledgers) {
  if (measure.paired_seconds == 0) {
    return [&](const Row& row) { return relative_uncertainty(row.samples) > measure.precision; };
  }
  if (!is_time_to_look(round, measure.rounds)) return [](const Row& /*row*/) { return true; };
  std::set<std::string> undecided;
  const Report first = ledgers.front().whole_report();
  for (std::size_t i = 1; i < ledgers.size(); ++i)
    add_undecided(first, ledgers[i].whole_report(), undecided);
  return [undecided](const Row& row) { return undecided.contains(row.name); };
}

}  // namespace

void measure_in_rounds(const std::vector<Run>& runs, std::vector<Ledger>& ledgers) {
  std::list<Sampler> samplers;
  std::vector<Place> places;
  for (const Run& run : runs) {
    samplers.emplace_back(run, ledgers.at(samplers.size()));
    for (const PlannedCase& planned : run.cases) {
      const Place place = place_of(planned);
      if (std::find(places.begin(), places.end(), place) == places.end()) places.push_back(place);
    }
  }
  const Measure& measure = runs.at(0).suite.measure;
  for (int round = 0; has_another_round(round, measure, ledgers); ++round) {
    const auto goes_on = reason_to_go_on(round, measure, ledgers);
    std::set<std::string> wanted;
    for (Sampler& sampler : samplers) sampler.start_round(round, goes_on, wanted);
    if (wanted.empty()) break;
    for (const Place& place : turned(places, round)) {
      for (Sampler& sampler : samplers) sampler.sample_place(place, wanted);
    }
    samplers.splice(samplers.end(), samplers, samplers.begin());  // Each build goes first in turn.
  }
}

}  // namespace tilework::bench
