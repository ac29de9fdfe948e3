// The command line of tilework-image.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tilework::apps {

struct CommandLine {
  std::string input;
  std::string output;
  std::vector<std::string> steps;
  std::optional<std::string> regions;
  bool is_compressed = false;
  std::string border = "replicate";
  std::string backend;

  /// Returns the exit code if the program should end now, after help or a mistake.
  std::optional<int> parse(int argc, char** argv, const std::vector<std::string>& borders,
                           const std::string& steps_help);
};

}  // namespace tilework::apps
