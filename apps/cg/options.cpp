// Parses the command line of tilework-cg.
#include "options.hpp"

#include <CLI/CLI.hpp>
#include <iostream>
#include <limits>

#include "../program.hpp"

namespace tilework::apps::cg {

std::optional<int> parse_options(int argc, char** argv, Options& options) {
  CLI::App app("Solves A x = b for a sparse A, by conjugate gradients or BiCGStab.", "tilework-cg");
  app.footer("Exit code: 0 converged, 1 not converged, 2 bad input or lost output.");
  const auto positive = CLI::Range(1, std::numeric_limits<int>::max());
  auto* matrix =
      app.add_option("matrix", options.matrix, "A, as a Matrix Market file, plain or gzip");
  app.add_option("--poisson", options.poisson, "A is the 3D Laplacian on a grid of N or NXxNYxNZ")
      ->delimiter('x')
      ->expected(1, 3)
      ->type_name("N")
      ->check(positive.description(""))
      ->excludes(matrix);
  app.add_option("--rhs", options.rhs, "b, as a Matrix Market file; by default A times ones");
  app.add_option("--out", options.out, "The file for x, which is written only on convergence");
  app.add_option("--method", options.method, "cg needs a symmetric, positive definite A")
      ->check(CLI::IsMember({"cg", "bicgstab"}))
      ->capture_default_str();
  app.add_option("--tol", options.tolerance, "The goal for |b - A x| / |b|")->capture_default_str();
  app.add_option("--max-iterations", options.max_iterations, "By default, ten times the rows")
      ->check(positive.description(""));
  app.add_option("--backend", options.backend, "serial, openmp, cuda, hip or gpu");
  try {
    app.parse(argc, argv);
    if (options.poisson.empty() && matrix->empty()) throw CLI::RequiredError("A file or --poisson");
    if (options.poisson.size() == 2) throw CLI::ValidationError("--poisson", "give 1 or 3 extents");
    if (!(options.tolerance > 0 && options.tolerance < 1)) {
      throw CLI::ValidationError("--tol", "must be above 0 and below 1");
    }
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  }
  if (options.poisson.size() == 1) options.poisson.resize(3, options.poisson[0]);
  return std::nullopt;
}

}  // namespace tilework::apps::cg
