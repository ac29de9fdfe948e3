// A fixture that gives a test a folder for reports, and keeps what a command printed.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <support/temporary_folder.hpp>

#include "answers/commands.hpp"
#include "model/errors.hpp"
#include "simulation.hpp"

namespace tilework::bench::simulation {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Scratch : public testing::Test {
 protected:
  [[nodiscard]] std::string path(const std::string& name) const { return folder / name; }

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

  test::TemporaryFolder folder;
  std::string printed;

 private:
  int saved_ = 0;
};

inline auto refused(const char* cause) {
  return testing::ThrowsMessage<BadInput>(HasSubstr(cause));
}

}  // namespace tilework::bench::simulation
