// The exit codes of tilework-bench, and the exception for bad input.
#pragma once

#include <stdexcept>
#include <string>

namespace tilework::bench {

constexpr int exit_fine = 0;
constexpr int exit_slower = 1;
constexpr int exit_bad_input = 2;
constexpr int exit_failed = 3;
constexpr int exit_too_noisy = 4;

/// Ends the program with its message and `exit_bad_input`.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void refuse(const std::string& place, const std::string& cause) {
  throw BadInput(place + ": " + cause);
}

}  // namespace tilework::bench
