// Shows on standard error how far a run is.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <iostream>
#include <string>

#include "model/text.hpp"

namespace tilework::bench {

/// A terminal gets one line that follows the cases; a log gets a line for each launch.
class Progress {
 public:
  explicit Progress(bool is_shown) : is_shown_(is_shown) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { redraw(""); }

  void start_launch(int round, const std::string& where, std::size_t cases) {
    heading_ = "round " + std::to_string(round + 1) + ", " + where;
    done_ = 0;
    total_ = cases;
    if (is_shown_ && !is_terminal_) std::cerr << heading_ + ": " + counted(cases, "case") + "\n";
  }

  void start_case(const std::string& name) {
    redraw(heading_ + " " + std::to_string(++done_) + "/" + std::to_string(total_) + " " + name);
  }

  void start_copies() const { redraw(heading_ + ", copy limits"); }

 private:
  void redraw(const std::string& line) const {
    constexpr std::size_t columns = 79;
    if (is_shown_ && is_terminal_) std::cerr << "\r\033[K" + printable(line).substr(0, columns);
  }

  bool is_shown_;
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  std::string heading_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
};

}  // namespace tilework::bench
