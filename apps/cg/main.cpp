// tilework-cg: reads or generates a sparse system, solves it and writes the solution.
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <tilework/containers/buffer.hpp>
#include <tilework/io/allowance.hpp>
#include <tilework/io/matrix_market.hpp>
#include <tilework/io/threads_of.hpp>
#include <tilework/sparse.hpp>
#include <vector>

#include "../backend.hpp"
#include "../program.hpp"
#include "options.hpp"

namespace tilework::apps::cg {
namespace {

template <class Exec>
using Matrix = sparse::Matrix<double, Exec, std::size_t>;

/// On the host it is the very memory of `values`.
template <class T, class Exec>
Buffer<T, typename Exec::memory_space> within_reach(const Exec& exec, std::vector<T>& values) {
  Buffer<T, typename Exec::memory_space> buffer;
  if constexpr (is_on_host<Exec>) {
    buffer = {values.data(), values.size()};
  } else {
    buffer.upload(exec, values);
  }
  return buffer;
}

void print_warning(const std::string& text) {
  std::fprintf(stderr, "tilework-cg: warning: %s\n", text.c_str());
}

/// How a message starts for a singular matrix.
std::string unsolvable(const Options& options) {
  return options.method == "cg" ? "the matrix is not positive definite: "
                                : "the matrix is singular: ";
}

// Linux would grant the memory, and then kill the process without a word.
void require_host_memory(const Options& options) {
  const auto& grid = options.poisson;
  const double bytes_per_row = options.method == "cg" ? 148 : 172;  // A row, and 7 or 10 vectors
  const double needed = bytes_per_row * grid[0] * grid[1] * grid[2];
  const double usable = io::detail::usable_memory();
  if (needed <= usable) return;
  char text[160];
  std::snprintf(text, sizeof(text),
                "this grid needs %.4g GB of memory, but only %.4g GB may be used", needed / 1e9,
                usable / 1e9);
  throw std::invalid_argument(text);
}

template <class Exec>
Matrix<Exec> load_matrix(const Exec& exec, const Options& options) {
  if (const auto& grid = options.poisson; !grid.empty()) {
    if (detail::is_cpu<Exec>) require_host_memory(options);
    return sparse::poisson_3d<Matrix<Exec>>(exec, grid[0], grid[1], grid[2]);
  }
  io::Triplets file = io::read_matrix_market(options.matrix, print_warning, io::threads_of(exec));
  // These come before assembly, or a size line alone could claim gigabytes.
  const auto shape = std::to_string(file.row_count) + " x " + std::to_string(file.column_count);
  if (file.row_count != file.column_count) {
    throw io::FileError(options.matrix, "the matrix is not square: it is " + shape);
  }
  if (file.values.size() < static_cast<std::size_t>(file.row_count)) {
    throw io::FileError(options.matrix,
                        unsolvable(options) + "it is " + shape + ", with fewer entries than rows");
  }
  return sparse::assemble<Matrix<Exec>>(
      exec, file.row_count, file.column_count, within_reach(exec, file.rows),
      within_reach(exec, file.columns), within_reach(exec, file.values));
}

/// Prints the first iteration that it sees from 1, 10, 100 and so on, and one every two seconds.
auto progress_printer(const Kokkos::Timer& timer) {
  return [&timer, next = std::size_t{1}, last = 0.0](std::size_t count, double residual) mutable {
    if (count < next && timer.seconds() < last + 2) return;
    while (count >= next) next *= 10;
    last = timer.seconds();
    std::fprintf(stderr, "  iteration %zu: residual about %.2e\n", count, residual);
  };
}

void require_good_input(const sparse::SolveResult& result) {
  using sparse::Outcome;
  if (result.outcome == Outcome::not_symmetric ||
      result.outcome == Outcome::not_positive_definite) {
    throw std::invalid_argument(result.message + "; try --method bicgstab");
  }
  if (result.outcome == Outcome::not_finite) throw std::invalid_argument(result.message);
}

template <class Exec>
int solve(const Exec& exec, const Options& options) {
  const Kokkos::Timer timer;
  const Matrix<Exec> matrix = load_matrix(exec, options);
  const std::size_t size = matrix.numRows();
  std::printf("matrix      %zu x %zu, %zu entries\nbackend     %s\n", size, size, matrix.nnz(),
              backend_name<Exec>().c_str());
  flush_output();

  Buffer<double, typename Exec::memory_space> b(exec, size);
  const Buffer<double, typename Exec::memory_space> x(exec, size);
  if (options.rhs) {
    b.upload(exec, io::read_matrix_market_vector(*options.rhs, matrix.numRows(), print_warning));
  } else {
    fill(exec, x, 1.0);
    copy(exec, sparse::product(matrix, x), b);
    fill(exec, x, 0.0);
  }

  double setup_seconds = 0;
  const auto solve_with = [&](auto solver) {
    constexpr std::size_t iterations_per_fence = 10;
    setup_seconds = timer.seconds();
    return solver.solve(
        b, x,
        {options.tolerance, options.max_iterations, progress_printer(timer), iterations_per_fence});
  };
  const auto result = options.method == "cg" ? solve_with(sparse::ConjugateGradient(exec, matrix))
                                             : solve_with(sparse::Bicgstab(exec, matrix));
  const double seconds = timer.seconds() - setup_seconds;
  require_good_input(result);
  if (!options.rhs && size > 0 && result.iterations == 0) {
    throw std::invalid_argument(unsolvable(options) + "its rows sum to zero");
  }

  std::printf("iterations  %zu\nresidual    %.3e\ntime        %.3g s, after %.3g s of set-up\n%s\n",
              result.iterations, result.residual, seconds, setup_seconds, result.message.c_str());
  flush_output();
  if (!options.out) return result.converged() ? 0 : not_converged;
  if (!result.converged()) {
    std::fprintf(stderr, "tilework-cg: %s was not written\n", options.out->c_str());
    return not_converged;
  }
  std::vector<double> solution;
  x.download(exec, solution);
  io::write_matrix_market_vector(*options.out, solution);
  return 0;
}

void require_usable_output(const Options& options) {
  if (!options.out) return;
  for (const std::string& input : {options.matrix, options.rhs.value_or("")}) {
    std::error_code missing;
    if (std::filesystem::equivalent(input, *options.out, missing)) {
      throw io::FileError(*options.out, "--out would overwrite an input");
    }
  }
  io::require_writable(*options.out);
}

int run(int argc, char** argv) {
  Options options;
  if (const auto code = parse_options(argc, argv, options)) return *code;
  require_usable_output(options);
  return run_on_backend(argv, options.backend,
                        [&](const auto& exec) { return solve(exec, options); });
}

}  // namespace
}  // namespace tilework::apps::cg

int main(int argc, char** argv) {
  return tilework::apps::run_program("tilework-cg", tilework::apps::cg::run, argc, argv);
}
