// The command line of tilework-bench.
#include <CLI/CLI.hpp>
#include <iostream>

#include "answers/command_line.hpp"
#include "answers/text.hpp"
#include "driver/commands.hpp"
#include "model/errors.hpp"

namespace tilework::bench {
namespace {

void add_run_command(CLI::App& app, RunOptions& options, int& exit_code) {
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
  command->callback([&] { exit_code = run_command(options, std::cout); });
}

void add_list_command(CLI::App& app, ListOptions& options, int& exit_code) {
  auto* command = app.add_subcommand("list", "Show the backends, workloads, axes and peers");
  command->add_option("PREFIX", options.prefix, "Only these workloads, with the calls they time");
  command->add_option("--worker", options.worker, "A program that links tilework::bench")
      ->type_name("PROGRAM");
  command->callback([&] { exit_code = list_command(options, std::cout); });
}

}  // namespace
}  // namespace tilework::bench

int main(int argc, char** argv) {
  using namespace tilework::bench;
  CLI::App app("Benchmarks Kokkos kernels, and compares backends, builds and nodes.",
               "tilework-bench");
  app.footer(
      "Exit codes: 0 fine; 1 slower, an outlier or an unmet expectation; 2 bad input;\n"
      "3 a wrong result or a failed case; 4 too noisy to tell.");
  app.set_version_flag("--version", TILEWORK_VERSION);
  app.require_subcommand(0, 1);
  int exit_code = exit_fine;
  RunOptions run_options;
  ListOptions list_options;
  add_run_command(app, run_options, exit_code);
  add_list_command(app, list_options, exit_code);
  add_answer_commands(app, exit_code);
  try {
    app.parse(argc, argv);
    if (!app.get_subcommands().empty()) return exit_code;
    std::cerr << app.help();
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return exit_fine;
  } catch (const std::exception& error) {
    std::cerr << "tilework-bench: " + printable(error.what()) + "\n";
  }
  return exit_bad_input;
}
