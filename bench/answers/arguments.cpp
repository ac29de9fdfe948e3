// Finds input reports, and keeps outputs off them.
#include "answers/arguments.hpp"

#include <cmath>
#include <filesystem>
#include <set>
#include <tilework/io/files.hpp>

#include "model/errors.hpp"

namespace tilework::bench {

namespace fs = std::filesystem;

std::vector<std::string> report_paths(const std::vector<std::string>& arguments) {
  std::vector<std::string> paths;
  std::set<std::string> seen;
  const auto add = [&](const std::string& path) {
    std::error_code no_such_file;  // Reading it says so better.
    const auto file = fs::canonical(path, no_such_file);
    if (no_such_file || seen.insert(file).second) paths.push_back(path);
  };
  for (const auto& argument : arguments) {
    if (!fs::is_directory(argument)) {
      add(argument);
      continue;
    }
    std::set<std::string> inside;
    for (const auto& entry : fs::directory_iterator(argument)) {
      if (entry.path().extension() == ".json") inside.insert(entry.path());
    }
    if (inside.empty()) refuse(argument, "the folder holds no .json file");
    for (const auto& path : inside) add(path);
  }
  return paths;
}

void check_output(const std::string& option, const std::string& path,
                  const std::vector<std::string>& reports) {
  if (path.empty()) return;
  // In `--csv *.json` the first report would be taken for the output.
  bool is_report = fs::path(path).extension() == ".json";
  std::error_code no_such_file;
  for (const auto& report : reports) is_report |= fs::equivalent(path, report, no_such_file);
  if (is_report) {
    throw BadInput(option + " takes the file to write, and " + path + " is the name of a report");
  }
  io::require_writable(path);
}

double log_threshold(double percent) {
  if (percent >= 0 && percent <= 1000) return std::log1p(percent / 100);
  throw BadInput("--threshold must be a percentage from 0 to 1000");
}

}  // namespace tilework::bench
