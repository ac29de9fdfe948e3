// A fixture that gives a test a folder for reports, and keeps what a command printed.
#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "answers/commands.hpp"
#include "model/errors.hpp"
#include "simulation.hpp"

namespace tilework::bench::simulation {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Scratch : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }

  std::string save(const Report& report) {
    auto file = path(std::to_string(++saved_) + ".json");
    write_report(report, file);
    return file;
  }

  std::vector<std::string> save(const std::vector<Report>& reports) {
    std::vector<std::string> files;
    files.reserve(reports.size());
    for (const Report& report : reports) files.push_back(save(report));
    return files;
  }

  template <class Options>
  int run(int (*command)(const Options&, std::ostream&), const Options& options) {
    std::ostringstream out;
    const int exit_code = command(options, out);
    printed = out.str();
    return exit_code;
  }

  std::string printed;

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("tilework-answers-" + std::to_string(getpid()));
  int saved_ = 0;
};

inline std::string contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

inline auto refused(const char* cause) {
  return testing::ThrowsMessage<BadInput>(HasSubstr(cause));
}

}  // namespace tilework::bench::simulation
