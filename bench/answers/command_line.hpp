// The options of report, compare and fleet. It is a header so that CLI11 is compiled only once.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <memory>

#include "answers/commands.hpp"
#include "model/errors.hpp"

namespace tilework::bench {

inline void add_report_command(CLI::App& app, int& exit_code) {
  const auto options = std::make_shared<ReportOptions>();
  auto* command = app.add_subcommand("report", "Merge reports into a table, a page or CSV");
  command->add_option("REPORT", options->reports, "Reports, or folders of them")->required();
  command->add_option("--html", options->html, "Write one page that opens offline")
      ->type_name("FILE");
  command->add_option("--csv", options->csv, "Write a line for each case of each report")
      ->type_name("FILE");
  command->add_option("--svg", options->svg_folder, "Write each chart of the page as a file")
      ->type_name("FOLDER");
  command->callback([options, &exit_code] { exit_code = report_command(*options, std::cout); });
}

inline void add_compare_command(CLI::App& app, int& exit_code) {
  const auto options = std::make_shared<CompareOptions>();
  auto* command = app.add_subcommand("compare", "Say which cases became faster or slower");
  command->add_option("OLD", options->old_report, "The report to compare against")->required();
  command->add_option("NEW", options->new_report, "The report to judge")->required();
  command->add_option("--threshold", options->threshold_percent, "Least change that matters")
      ->type_name("PERCENT")
      ->capture_default_str();
  command->add_option("--confidence", options->confidence_percent, "For all cases together")
      ->type_name("PERCENT")
      ->capture_default_str();
  auto* old_backend =
      command->add_option("--old-backend", options->old_backend, "Pair this backend of OLD...");
  auto* new_backend =
      command->add_option("--new-backend", options->new_backend, "...with this backend of NEW");
  old_backend->needs(new_backend);
  new_backend->needs(old_backend);
  command->add_option("--junit", options->junit, "Write JUnit XML")->type_name("FILE");
  command->callback([options, &exit_code] { exit_code = compare_command(*options, std::cout); });
}

inline void add_fleet_command(CLI::App& app, int& exit_code) {
  const auto options = std::make_shared<FleetOptions>();
  auto* command = app.add_subcommand("fleet", "Give a verdict on each host of a cluster");
  command->add_option("REPORT", options->reports, "Reports, or folders of them")->required();
  command->add_option("--baseline", options->baseline, "Reports of healthy nodes, or folders")
      ->type_name("REPORT");
  // Without this, CLI11 would take the reports that follow for more hosts.
  command->add_option("--hosts", options->hosts, "Hosts that must report: gpu[01-16], or a file")
      ->type_name("LIST")
      ->allow_extra_args(false);
  command->add_option("--threshold", options->threshold_percent, "Least extra time that matters")
      ->type_name("PERCENT")
      ->capture_default_str();
  command->add_flag("--all", options->all, "List every host and finding, however many");
  command->callback([options, command, &exit_code] {
    // In `--baseline old/* new/*`, CLI11 takes all but the last file for the baseline.
    const auto& order = command->parse_order();
    if (options->baseline.size() > 1 && options->reports.size() == 1 &&
        std::find(order.begin(), order.end(), command->get_option("--baseline")) <
            std::find(order.begin(), order.end(), command->get_option("REPORT"))) {
      throw BadInput("it is unclear where --baseline ends; put the reports to judge before it");
    }
    exit_code = fleet_command(*options, std::cout);
  });
}

/// Each command runs while `app` parses, and leaves its result in `exit_code`.
inline void add_answer_commands(CLI::App& app, int& exit_code) {
  add_report_command(app, exit_code);
  add_compare_command(app, exit_code);
  add_fleet_command(app, exit_code);
}

}  // namespace tilework::bench
