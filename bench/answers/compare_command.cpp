// The command compare: prints a comparison, and writes it as JUnit XML.
#include <algorithm>
#include <ostream>
#include <sstream>
#include <tilework/io/files.hpp>

#include "answers/arguments.hpp"
#include "answers/commands.hpp"
#include "answers/comparison.hpp"
#include "answers/grid.hpp"
#include "answers/hardware.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

// One wild sample among three makes nonsense of the figures.
bool is_informative(const std::optional<Interval>& interval) {
  return interval &&
         (interval->high < 10 * interval->low || interval->low > 1 || interval->high < 1);
}

std::string ratio_change(const ComparedCase& entry) {
  return is_informative(entry.interval) ? change_text(entry.interval->ratio) : "";
}

std::string bounds_and_note(const ComparedCase& entry) {
  const auto& interval = entry.interval;
  if (!interval) return entry.note;
  if (!is_informative(interval)) return "wider than tenfold";
  return change_text(interval->low) + " to " + change_text(interval->high);
}

std::string junit_xml(const Comparison& comparison) {
  const auto errors = comparison.count(Change::failed) + comparison.count(Change::vanished);
  std::ostringstream xml;
  xml << "<?xml version='1.0' encoding='UTF-8'?>\n<testsuites>\n"
      << "<testsuite name='tilework-bench compare' tests='" << comparison.cases.size()
      << "' failures='" << comparison.count(Change::slower) << "' errors='" << errors
      << "' skipped='" << comparison.count(Change::cannot_tell) + comparison.count(Change::added)
      << "'>\n";
  for (const ComparedCase& entry : comparison.cases) {
    const auto message = markup_text(
        join({change_name(entry.change), ratio_change(entry), bounds_and_note(entry)}, ": "));
    xml << "  <testcase classname='" << markup_text(entry.workload) << "' name='"
        << markup_text(entry.name) << "' time='" << decimals(entry.new_time / 1e9, 9) << "'>";
    if (entry.change == Change::faster || entry.change == Change::same) {
      xml << "<system-out>" << message << "</system-out>";
    } else {
      const char* tag = entry.change < Change::slower    ? "error"
                        : entry.change == Change::slower ? "failure"
                                                         : "skipped";
      xml << "<" << tag << " message='" << message << "'/>";
    }
    xml << "</testcase>\n";
  }
  xml << "  <system-err>" << markup_text(join(comparison.warnings, " ")) << "</system-err>\n"
      << "</testsuite>\n</testsuites>\n";
  return xml.str();
}

std::string origin_text(const Report& report) {
  const Context& context = report.context;
  return printable(
      join({report.path, context.host_name, context.date, build_text(context.build)}, ", "));
}

void print_comparison(std::ostream& out, Comparison comparison, const CompareOptions& options) {
  // The gravest come last, where a terminal leaves them in view.
  std::stable_sort(comparison.cases.begin(), comparison.cases.end(),
                   [](const auto& a, const auto& b) { return a.change > b.change; });
  const auto time = [](double value) { return value > 0 ? duration_text(value) : "-"; };
  Grid grid({"llrrrl"});
  grid.add({"verdict", "case", "OLD", "NEW", "time", "interval"});
  std::vector<std::string> counts;
  for (const ComparedCase& entry : comparison.cases) {
    grid.add({change_name(entry.change), entry.name, time(entry.old_time), time(entry.new_time),
              ratio_change(entry), bounds_and_note(entry)});
  }
  for (auto i = 0; i <= static_cast<int>(Change::added); ++i) {
    const auto change = static_cast<Change>(i);
    const auto count = comparison.count(change);
    if (count > 0) counts.push_back(std::to_string(count) + " " + change_name(change));
  }
  out << grid.text() << "\n";
  for (const auto& warning : comparison.warnings) out << "Warning: " << printable(warning) << "\n";
  out << counted(comparison.cases.size(), "case") << ": " << join(counts, ", ") << " (threshold "
      << options.threshold_percent << "%, confidence " << options.confidence_percent << "%)\n";
  if (comparison.count(Change::cannot_tell) > 0) {
    out << "More rounds or paired_seconds, a quieter machine or a wider --threshold would decide "
           "more cases.\n";
  }
}

}  // namespace

int compare_command(const CompareOptions& options, std::ostream& out) {
  check_output("--junit", options.junit, {options.old_report, options.new_report});
  const Report before = read_report(options.old_report);
  const Report after = read_report(options.new_report);
  const Comparison comparison = compare(before, after, options);
  if (!options.junit.empty()) io::replace_file(options.junit, junit_xml(comparison));
  out << "OLD: " << origin_text(before) << "\nNEW: " << origin_text(after) << "\n\n";
  print_comparison(out, comparison, options);
  return comparison.exit_code();
}

}  // namespace tilework::bench
