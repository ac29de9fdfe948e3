// Names a report for each worker and rank, and keeps it off the run's inputs.
#include "driver/report_paths.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <tilework/io/files.hpp>

#include "model/errors.hpp"

namespace tilework::bench {
namespace {

/// "out.json" becomes "out.rank3.json" in a job of several ranks.
std::string path_for_rank(const std::string& path, const Context& context) {
  std::error_code ignored;
  if (context.ranks <= 1 || std::filesystem::is_other(path, ignored)) return path;
  std::filesystem::path own = path;
  own.replace_filename(own.stem().string() + ".rank" + std::to_string(context.rank) +
                       own.extension().string());
  return own.string();
}

/// A name that no earlier report has: ranks agree on the job, though not on the time.
std::string default_report_path(const Run& run, std::size_t worker_index) {
  const Context& context = run.context;
  std::string time = context.date;
  std::erase_if(time, [](char c) { return c == '-' || c == ':' || c == 'Z'; });
  std::replace(time.begin(), time.end(), 'T', '-');
  std::string tag = context.ranks > 1 && !context.job.empty() ? context.job : time;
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

}  // namespace

std::vector<std::string> choose_report_paths(const std::vector<std::string>& outputs,
                                             const std::vector<Run>& runs) {
  if (!outputs.empty() && outputs.size() != runs.size())
    refuse("-o", "give it once for each --worker");
  std::vector<std::string> paths;
  std::set<std::filesystem::path> files;
  for (std::size_t worker = 0; worker < runs.size(); ++worker) {
    if (outputs.empty()) {
      paths.push_back(default_report_path(runs[worker], worker));
      continue;
    }
    const std::string& output = outputs[worker];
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

}  // namespace tilework::bench
