// tilework-bench run: from a suite to a report and its table.
#include <algorithm>
#include <iostream>
#include <sstream>
#include <tilework/io/thread_settings.hpp>

#include "answers/hardware.hpp"
#include "answers/table.hpp"
#include "answers/verdict.hpp"
#include "answers/vitals_text.hpp"
#include "driver/commands.hpp"
#include "driver/flags.hpp"
#include "driver/gpu_monitor.hpp"
#include "driver/inputs.hpp"
#include "driver/installation.hpp"
#include "driver/placement.hpp"
#include "driver/rank.hpp"
#include "driver/report_paths.hpp"
#include "driver/rounds.hpp"
#include "driver/shipped_worker.hpp"
#include "driver/turn.hpp"
#include "model/dates.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

/// Why this node cannot run a case, if it cannot.
Reply obstacle(const PlannedCase& planned, const Allocation& allocation) {
  Reply reply;
  if (!planned.not_applicable.empty()) return reply;
  const Catalogue& catalogue = allocation.catalogue;
  const std::string& last = catalogue.backends.back();
  const std::uint64_t room = planned.gpu >= 0 ? catalogue.gpus.at(planned.gpu).memory_bytes
                                              : allocation.resources.usable_memory;
  // Even CPU cases need a GPU, because Kokkos starts all of its backends together.
  if (is_gpu_backend(last) && catalogue.gpus.empty()) {
    reply.kind = "error";
    reply.reason = "this is a " + last + " build, and this node shows it no GPU (" +
                   catalogue.gpu_error +
                   "). Run it on a node with a GPU, or build against a CPU-only Kokkos";
  } else if (planned.cost.memory > room) {
    reply.kind = "memory";
    reply.reason = "cannot fit in memory: it needs " +
                   bytes_text(static_cast<double>(planned.cost.memory)) + ", and " +
                   planned.id.backend + " has " + bytes_text(static_cast<double>(room));
  }
  return reply;
}

/// One of several ranks records such cases as failed instead, lest the launcher kill the others.
void refuse_obstacles(const Run& run, bool is_dry) {
  for (const PlannedCase& planned : run.cases) {
    const Reply reply = obstacle(planned, run.allocation);
    if (reply.kind == "memory") {
      refuse(run.suite.path + ": " + planned.place + ": " +
                 problem_name(planned.id.workload, planned.id.axes),
             reply.reason);
    }
    if (!reply.kind.empty() && !is_dry) throw BadInput(reply.reason);
  }
}

Run prepare_run(const RunOptions& options, const std::string& worker_option,
                const std::string& date) {
  Run run;
  auto& [program, suite, context, allocation, cases] = run;
  program = find_worker(worker_option);
  suite = read_suite(find_suite(options.suite), options.workers.size() > 1);
  suite.backends.place = suite.path + ": backends";
  if (!options.backends.empty()) suite.backends = {"--backend", options.backends};
  if (!options.filter.empty()) suite.filter = options.filter;

  find_rank(context);
  const Turn turn(context, false);
  WorkerProcess worker(program, {});
  allocation.catalogue = read_catalogue(worker, program);
  ShippedWorker shipped(suite, program, allocation.catalogue);
  allocation.resources = find_resources();
  allocation.threads = io::detail::default_threads(allocation.resources.allowance);
  suite.backends.items = resolve_backends(suite.backends, allocation.catalogue);

  context.date = date;
  context.build = allocation.catalogue.build;
  context.machine = allocation.resources.machine;
  context.machine.gpus = allocation.catalogue.gpus;
  for (Gpu& gpu : context.machine.gpus) {
    const std::string release =
        allocation.catalogue.backends.back() == "cuda" ? nvidia_driver_version() : "";
    if (!release.empty()) gpu.driver = release;
  }
  allocation.gpus = gpus_for_rank(context, suite.all_devices);
  context.suite = resolved_suite(suite);

  cases = plan_cases(suite, allocation);
  shipped.take_cases(suite, cases);
  for (PlannedCase& planned : cases) {
    if (planned.lender.empty()) add_cost(planned, suite, worker);
  }
  if (context.ranks == 1) refuse_obstacles(run, options.dry_run);
  context.inputs = input_fingerprints(cases);
  context.flags = find_flags(cases, allocation, context);
  shipped.add_flag(context.flags);
  if (suite.check_only) {
    context.flags.push_back({"check_only", "the run only checked results, and times first calls"});
  }
  return run;
}

void print_plan(const Run& run, std::ostream& out) {
  std::map<std::string, double> peaks;
  for (const PlannedCase& planned : run.cases) {
    const auto memory = static_cast<double>(planned.cost.memory);
    peaks[planned.id.backend] = std::max(peaks[planned.id.backend], memory);
    out << printable(planned.id.name) << "  "
        << (planned.not_applicable.empty() ? bytes_text(memory)
                                           : "skipped: " + planned.not_applicable)
        << '\n';
  }
  out << counted(run.cases.size(), "case") << '\n';
  for (const auto& [backend, peak] : peaks) {
    out << "peak memory on " << backend << ": " << bytes_text(peak) << '\n';
  }
  for (const Flag& flag : run.context.flags) out << "warning: " << flag.detail << '\n';
}

/// One piece of text, so that the lines of ranks do not mix.
std::string rank_summary(const Report& report) {
  const Context& context = report.context;
  const std::string who =
      "rank " + std::to_string(context.rank) + " on " + context.host_name + ": ";
  std::ostringstream text;
  for (const Omission& failure : report.failed) {
    text << printable(who + "FAILED " + failure.name + ": " + failure.reason + on_device(failure))
         << '\n';
  }
  for (const auto& errors : new_memory_errors(context))
    text << who << "FAILED: " << printable(errors) << '\n';
  for (const Row& row : report.rows) {
    if (!row.unmet.empty()) text << printable(who + "UNMET " + row.name + ": " + row.unmet) << '\n';
  }
  for (const Flag& flag : context.flags) text << who << "warning: " << flag.detail << '\n';
  text << who << counted(report.rows.size(), "case") << " measured, " << report.failed.size()
       << " failed; report: " << report.path << '\n';
  return text.str();
}

int print_outcome(const std::vector<Report>& reports, bool check_only, std::ostream& out) {
  // Launchers kill the whole job when one rank fails, so the verdict is left to `fleet`.
  if (reports[0].context.ranks > 1) {
    for (const Report& report : reports) out << rank_summary(report);
    return exit_fine;
  }
  int exit_code = exit_fine;
  if (check_only) {
    for (const Report& report : reports) {
      if (!print_verdict(out, report)) exit_code = exit_failed;
    }
    return exit_code;
  }
  print_table(out, reports);
  out << '\n';
  for (const Report& report : reports) {
    out << "report: " << report.path << '\n';
    if (!report.failed.empty() || !new_memory_errors(report.context).empty())
      exit_code = exit_failed;
    for (const Row& row : report.rows) {
      if (!row.unmet.empty()) exit_code = std::max(exit_code, exit_slower);
    }
  }
  return exit_code;
}

/// From here on something has run, so an error is no longer bad input.
int measure(const std::vector<Run>& runs, std::vector<Ledger>& ledgers, std::ostream& out) try {
  measure_in_rounds(runs, ledgers);
  std::vector<Report> reports;
  bool is_saved = true;
  for (Ledger& ledger : ledgers) {
    reports.push_back(ledger.finish());
    is_saved &= ledger.is_saved();
  }
  const int exit_code = print_outcome(reports, runs[0].suite.check_only, out);
  return is_saved ? exit_code : exit_failed;
} catch (const std::exception& error) {
  std::cerr << "tilework-bench: " + printable(error.what()) +
                   "; the run has stopped, and --resume can finish it\n";
  return exit_failed;
}

}  // namespace

int run_command(const RunOptions& options, std::ostream& out) {
  // Equal dates tell `compare` that the runs took turns.
  const std::string date = utc_now();
  std::vector<Run> runs;
  for (const std::string& worker : options.workers)
    runs.push_back(prepare_run(options, worker, date));
  if (runs.empty()) runs.push_back(prepare_run(options, "", date));
  if (options.dry_run) {
    for (const Run& run : runs) print_plan(run, out);
    return exit_fine;
  }

  const std::vector<Claim> claims = claim_report_paths(options, runs);
  std::vector<std::string> paths;
  std::vector<Ledger> ledgers;
  for (const Run& run : runs) {
    paths.push_back(claims[ledgers.size()].path());
    Ledger& ledger = ledgers.emplace_back(run.cases, run.context, paths.back());
    if (options.resume) ledger.resume();
    for (std::size_t index = 0; index < run.cases.size(); ++index) {
      const Reply reply = obstacle(run.cases[index], run.allocation);
      if (!reply.kind.empty() && ledger.row(index).samples.empty()) ledger.record(index, reply);
    }
  }
  for (Ledger& ledger : ledgers) ledger.save();
  if (runs[0].context.rank == 0) {
    std::cerr << counted(runs[0].cases.size(), "case") + ", saved as they finish in " +
                     join(paths, " and ") + "\n";
  }
  return measure(runs, ledgers, out);
}

}  // namespace tilework::bench
