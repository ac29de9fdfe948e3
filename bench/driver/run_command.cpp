// tilework-bench run: from a suite to a report and its table.
#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <iostream>
#include <sstream>
#include <tilework/io/files.hpp>

#include "answers/table.hpp"
#include "answers/text.hpp"
#include "driver/commands.hpp"
#include "driver/flags.hpp"
#include "driver/gpu_monitor.hpp"
#include "driver/installation.hpp"
#include "driver/placement.hpp"
#include "driver/rank.hpp"
#include "driver/refusal.hpp"
#include "driver/rounds.hpp"
#include "model/affinity.hpp"
#include "model/errors.hpp"

namespace tilework::bench {
namespace {

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), format, std::gmtime(&now));
  return text.data();
}

/// Even its CPU backends need one, because Kokkos starts all of its backends together.
void require_gpu(const Catalogue& catalogue) {
  const std::string& last = catalogue.backends.back();
  if (!is_gpu_backend(last) || !catalogue.gpus.empty()) return;
  throw BadInput("this is a " + last + " build, and this node shows it no GPU (" +
                 catalogue.gpu_error +
                 "). Run it on a node with a GPU, or build against a CPU-only Kokkos");
}

Run prepare_run(const RunOptions& options, const std::string& worker_option,
                const std::string& date) {
  Run run;
  auto& [program, suite, context, allocation, cases] = run;
  program = find_worker(worker_option);
  suite = read_suite(find_suite(options.suite));
  suite.backends.place = suite.path + ": backends";
  if (!options.backends.empty()) suite.backends = {"--backend", options.backends};
  if (!options.filter.empty()) suite.filter = options.filter;

  find_rank(context);
  const Turn turn(context, false);
  WorkerProcess worker(program, {});
  allocation.catalogue = read_catalogue(worker, program);
  if (!options.dry_run) require_gpu(allocation.catalogue);
  allocation.resources = find_resources(own_affinity());
  allocation.threads = default_threads(allocation.resources);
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
  add_costs(cases, suite, allocation, worker);
  context.flags = find_flags(cases, allocation, context);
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

/// A name that no earlier report has: ranks agree on the job, though not on the time.
std::string default_report_path(const Run& run, std::size_t worker_index) {
  const Context& context = run.context;
  std::string tag =
      context.ranks > 1 && !context.job.empty() ? context.job : utc_now("%Y%m%d-%H%M%S");
  if (context.ranks == 1 && !context.job.empty()) tag += "-" + context.job;
  if (worker_index > 0) tag += "-worker" + std::to_string(worker_index + 1);
  std::replace(tag.begin(), tag.end(), '/', '-');
  const std::string stem =
      "tilework-" + std::filesystem::path(run.suite.path).stem().string() + "-" + tag;
  std::string path = path_for_rank(stem + ".json", context);
  for (int number = 2; std::filesystem::exists(path); ++number) {
    path = path_for_rank(stem + "-" + std::to_string(number) + ".json", context);
  }
  return path;
}

void require_no_input(const std::string& path, const Run& run) {
  std::set<std::string> inputs = {run.suite.path, run.program};
  for (const PlannedCase& planned : run.cases) {
    for (const Case::Setting& setting : planned.values.settings) {
      if (setting.value.starts_with('/')) inputs.insert(setting.value);
    }
  }
  for (const std::string& input : inputs) {
    std::error_code ignored;
    if (std::filesystem::equivalent(path, input, ignored)) {
      refuse(path, "the report would replace an input of this run");
    }
  }
}

/// One piece of text, so that the lines of ranks do not mix.
std::string rank_summary(const Report& report) {
  const Context& context = report.context;
  const std::string who =
      "rank " + std::to_string(context.rank) + " on " + context.host_name + ": ";
  std::ostringstream text;
  for (const Omission& failure : report.failed) {
    text << printable(who + "FAILED " + failure.name + ": " + failure.reason) << '\n';
  }
  for (const Row& row : report.rows) {
    if (!row.unmet.empty()) text << printable(who + "UNMET " + row.name + ": " + row.unmet) << '\n';
  }
  for (const Flag& flag : context.flags) text << who << "warning: " << flag.detail << '\n';
  text << who << counted(report.rows.size(), "case") << " measured, " << report.failed.size()
       << " failed; report: " << report.path << '\n';
  return text.str();
}

/// Empty where the user named none.
std::vector<std::string> chosen_report_paths(const RunOptions& options,
                                             const std::vector<Run>& runs) {
  if (!options.outputs.empty() && options.outputs.size() != runs.size()) {
    refuse("-o", "give it once for each --worker");
  }
  std::vector<std::string> paths;
  std::set<std::filesystem::path> files;
  for (const std::string& output : options.outputs) {
    if (std::filesystem::is_directory(output)) refuse(output, "-o takes a file, not a folder");
    const std::string& path = paths.emplace_back(path_for_rank(output, runs[0].context));
    io::require_writable(path);
    for (const Run& run : runs) require_no_input(path, run);
    if (!files.insert(std::filesystem::absolute(path).lexically_normal()).second) {
      refuse(path, "each worker needs a report of its own");
    }
  }
  return paths;
}

int print_outcome(const std::vector<Report>& reports, std::ostream& out) {
  // Launchers kill the whole job when one rank fails, so the verdict is left to `fleet`.
  if (reports[0].context.ranks > 1) {
    for (const Report& report : reports) out << rank_summary(report);
    return exit_fine;
  }
  print_table(out, reports);
  out << '\n';
  int exit_code = exit_fine;
  for (const Report& report : reports) {
    out << "report: " << report.path << '\n';
    if (!report.failed.empty()) exit_code = exit_failed;
    for (const Row& row : report.rows) {
      if (!row.unmet.empty()) exit_code = std::max(exit_code, exit_slower);
    }
  }
  return exit_code;
}

}  // namespace

int run_command(const RunOptions& options, std::ostream& out) {
  // Equal dates tell `compare` that the runs took turns.
  const std::string date = utc_now("%FT%TZ");
  std::vector<Run> runs;
  for (const std::string& worker : options.workers)
    runs.push_back(prepare_run(options, worker, date));
  if (runs.empty()) runs.push_back(prepare_run(options, "", date));
  if (options.dry_run) {
    for (const Run& run : runs) print_plan(run, out);
    return exit_fine;
  }

  std::vector<std::string> paths = chosen_report_paths(options, runs);
  std::vector<Ledger> ledgers;
  for (const Run& run : runs) {
    if (paths.size() == ledgers.size()) paths.push_back(default_report_path(run, ledgers.size()));
    Ledger& ledger = ledgers.emplace_back(run.cases, run.context, paths[ledgers.size()]);
    if (options.resume) ledger.resume();
  }
  for (Ledger& ledger : ledgers) ledger.save();
  if (runs[0].context.rank == 0) {
    std::cerr << counted(runs[0].cases.size(), "case") + ", saved as they finish in " +
                     join(paths, " and ") + "\n";
  }
  measure_in_rounds(runs, ledgers);
  std::vector<Report> reports;
  reports.reserve(ledgers.size());
  for (Ledger& ledger : ledgers) reports.push_back(ledger.finish());
  return print_outcome(reports, out);
}

}  // namespace tilework::bench
