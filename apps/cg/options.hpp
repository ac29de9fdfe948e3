// The command line of tilework-cg.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace tilework::apps::cg {

inline constexpr int not_converged = 1;

struct Options {
  std::string matrix;
  std::vector<int> poisson;  ///< Three extents, or none if the matrix comes from a file.
  std::optional<std::string> rhs;
  std::optional<std::string> out;
  std::string method = "cg";  ///< Or "bicgstab".
  std::string backend;
  double tolerance = 1e-8;
  std::optional<std::size_t> max_iterations;
};

/// Fills `options`, or prints help or an error and returns the exit code.
std::optional<int> parse_options(int argc, char** argv, Options& options);

}  // namespace tilework::apps::cg
