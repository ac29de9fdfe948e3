// The command line of tilework-bench.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <iostream>
#include <sstream>

#include "answers/commands.hpp"
#include "driver/commands.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"
#include "release.hpp"

namespace tilework::bench {
namespace {

struct Outcome {
  std::ostringstream text;
  int exit_code = exit_fine;
};

/// A reader that has left, as `head` does, changes no verdict; a full disk does.
int deliver(const Outcome& outcome) {
  if (std::cout << outcome.text.str() << std::flush || errno == EPIPE) return outcome.exit_code;
  std::cerr << std::string("tilework-bench: cannot write to standard output: ") +
                   std::strerror(errno) + "\n";
  return exit_failed;
}

void add_run_command(CLI::App& app, RunOptions& options, Outcome& outcome) {
  auto* command = app.add_subcommand("run", "Measure a suite, print a table and write a report");
  command->add_option("SUITE", options.suite, "A JSON file, or the name of a shipped suite")
      ->required();
  auto* output =
      command->add_option("-o,--output", options.outputs, "The report; each rank adds its number")
          ->type_name("REPORT")
          ->allow_extra_args(false);
  command->add_option("--filter", options.filter, "Only cases whose name matches")
      ->type_name("REGEX");
  command->add_option("--backend", options.backends, "Instead of the suite's: serial,openmp,gpu")
      ->type_name("LIST")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_flag("--resume", options.resume, "Finish the report, if it exists")->needs(output);
  command->add_flag("--dry-run", options.dry_run, "List the cases and their memory; run nothing");
  command
      ->add_option("--worker", options.workers,
                   "A program that links tilework::bench; several take turns, each with its -o")
      ->type_name("PROGRAM")
      ->allow_extra_args(false);
  command->callback([&] { outcome.exit_code = run_command(options, outcome.text); });
}

void add_list_command(CLI::App& app, ListOptions& options, Outcome& outcome) {
  auto* command = app.add_subcommand("list", "Show the backends, workloads, axes and peers");
  command->add_option("PREFIX", options.prefix, "Only these workloads, with the calls they time");
  command->add_option("--worker", options.worker, "A program that links tilework::bench")
      ->type_name("PROGRAM");
  command->callback([&] { outcome.exit_code = list_command(options, outcome.text); });
}

void add_report_command(CLI::App& app, ReportOptions& options, Outcome& outcome) {
  auto* command = app.add_subcommand("report", "Merge reports into a table, a page or CSV");
  command->add_option("REPORT", options.reports, "Reports, or folders of them")->required();
  command->add_option("--html", options.html, "Write one page that opens offline")
      ->type_name("FILE");
  command->add_option("--csv", options.csv, "Write a line for each case of each report")
      ->type_name("FILE");
  command->add_option("--svg", options.svg_folder, "Write each chart of the page as a file")
      ->type_name("FOLDER");
  command->callback([&] { outcome.exit_code = report_command(options, outcome.text); });
}

void add_compare_command(CLI::App& app, CompareOptions& options, Outcome& outcome) {
  auto* command = app.add_subcommand("compare", "Say which cases became faster or slower");
  command->add_option("OLD", options.old_report, "The report to compare against")->required();
  command->add_option("NEW", options.new_report, "The report to judge")->required();
  command->add_option("--threshold", options.threshold_percent, "Least change that matters")
      ->type_name("PERCENT")
      ->capture_default_str();
  command->add_option("--confidence", options.confidence_percent, "For all cases together")
      ->type_name("PERCENT")
      ->capture_default_str();
  auto* old_backend =
      command->add_option("--old-backend", options.old_backend, "Pair this backend of OLD...");
  auto* new_backend =
      command->add_option("--new-backend", options.new_backend, "...with this backend of NEW");
  old_backend->needs(new_backend);
  new_backend->needs(old_backend);
  command->add_option("--junit", options.junit, "Write JUnit XML")->type_name("FILE");
  command->callback([&] { outcome.exit_code = compare_command(options, outcome.text); });
}

void add_fleet_command(CLI::App& app, FleetOptions& options, Outcome& outcome) {
  auto* command = app.add_subcommand("fleet", "Give a verdict on each host of a cluster");
  command->add_option("REPORT", options.reports, "Reports, or folders of them")->required();
  command->add_option("--baseline", options.baseline, "Reports of healthy nodes, or folders")
      ->type_name("REPORT");
  // Without this, CLI11 would take the reports that follow for more hosts.
  command->add_option("--hosts", options.hosts, "Hosts that must report: gpu[01-16], or a file")
      ->type_name("LIST")
      ->allow_extra_args(false);
  command->add_option("--threshold", options.threshold_percent, "Least extra time that matters")
      ->type_name("PERCENT")
      ->capture_default_str();
  command->add_flag("--all", options.all, "List every host and finding, however many");
  command->callback([&, command] {
    // In `--baseline old/* new/*`, CLI11 takes all but the last file for the baseline.
    const auto& order = command->parse_order();
    if (options.baseline.size() > 1 && options.reports.size() == 1 &&
        std::find(order.begin(), order.end(), command->get_option("--baseline")) <
            std::find(order.begin(), order.end(), command->get_option("REPORT"))) {
      throw BadInput("it is unclear where --baseline ends; put the reports to judge before it");
    }
    outcome.exit_code = fleet_command(options, outcome.text);
  });
}

void add_history_command(CLI::App& app, HistoryOptions& options, Outcome& outcome) {
  auto* command = app.add_subcommand("history", "Show trends over many runs, and date each change");
  command->add_option("REPORT", options.reports, "Reports, or folders of them")->required();
  command->add_option("--html", options.html, "Draw the trends on one page")->type_name("FILE");
  command->add_option("--threshold", options.threshold_percent, "Least change that matters")
      ->type_name("PERCENT")
      ->capture_default_str();
  command->add_option("--window", options.window, "Runs in the rolling baseline")
      ->type_name("RUNS")
      ->capture_default_str();
  command->add_flag("--pool-hosts", options.pool_hosts, "Take like hosts for one machine");
  command->callback([&] { outcome.exit_code = history_command(options, outcome.text); });
}

}  // namespace
}  // namespace tilework::bench

int main(int argc, char** argv) {
  using namespace tilework::bench;
  // A closed pipe or a limit on files' sizes is an error of one write, and must not end a run.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  CLI::App app("Benchmarks Kokkos kernels, and compares backends, builds and nodes.",
               "tilework-bench");
  app.footer(
      "Exit codes: 0 fine; 1 slower, an outlier or an unmet expectation; 2 bad input;\n"
      "3 a wrong result, a failed case or a lost report; 4 cannot tell.");
  app.set_version_flag("--version", tilework_release);
  app.require_subcommand(0, 1);
  Outcome outcome;
  RunOptions run_options;
  ListOptions list_options;
  ReportOptions report_options;
  CompareOptions compare_options;
  FleetOptions fleet_options;
  HistoryOptions history_options;
  // Each command runs while `app` parses.
  add_run_command(app, run_options, outcome);
  add_list_command(app, list_options, outcome);
  add_report_command(app, report_options, outcome);
  add_compare_command(app, compare_options, outcome);
  add_fleet_command(app, fleet_options, outcome);
  add_history_command(app, history_options, outcome);
  try {
    app.parse(argc, argv);
    if (!app.get_subcommands().empty()) return deliver(outcome);
    std::cerr << app.help();
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return exit_fine;
  } catch (const std::exception& error) {
    std::cerr << "tilework-bench: " + printable(error.what()) + "\n";
  }
  return exit_bad_input;
}
