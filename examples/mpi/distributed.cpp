// A global scan, a global dot product, a stencil with halo exchange and a distributed solve. Each
// rank also does all of them alone, and the program fails unless the two agree.
#include <mpi.h>

#include <cmath>
#include <cstddef>
#include <cstdio>
#include <span>
#include <tilework/scan.hpp>
#include <tilework/sparse.hpp>
#include <tilework/vector.hpp>

using namespace tilework::vector_operators;
using Exec = Kokkos::DefaultExecutionSpace;
using Field = Kokkos::View<double*>;

constexpr std::size_t width = 64;
constexpr std::size_t height = 101;

Field part(const Field& field, std::size_t first, std::size_t size) {
  return {field, Kokkos::make_pair(first, first + size)};
}

/// A rank's rows of the grid.
struct Slab {
  MPI_Comm ranks;
  int rank = 0;
  int count = 0;
  std::size_t first = 0;
  std::size_t size = 0;

  explicit Slab(MPI_Comm communicator) : ranks(communicator) {
    MPI_Comm_rank(ranks, &rank);
    MPI_Comm_size(ranks, &count);
    first = height * rank / count * width;
    size = height * (rank + 1) / count * width - first;
  }

  /// Sends a row to the rank `step` away, and receives one from the other side, or zeros at the
  /// grid's edge. The rows pass through the host, so this MPI need not know about GPUs.
  void shift_row(const Exec& exec, int step, const Field& sent, const Field& received) const {
    const auto neighbour = [&](int other) {
      return other < 0 || other >= count ? MPI_PROC_NULL : other;
    };
    const Kokkos::View<double*, Kokkos::HostSpace> out("out", width);
    const Kokkos::View<double*, Kokkos::HostSpace> in("in", width);
    Kokkos::deep_copy(exec, out, sent);
    exec.fence();
    MPI_Sendrecv(out.data(), width, MPI_DOUBLE, neighbour(rank + step), 0, in.data(), width,
                 MPI_DOUBLE, neighbour(rank - step), 0, ranks, MPI_STATUS_IGNORE);
    Kokkos::deep_copy(received, in);
  }
};

/// The 5-point Laplacian on a cylinder, around which each row runs on into the next.
struct Laplacian {
  using value_type = double;

  Slab slab;
  Field padded{"a slab between two halo rows", slab.size + 2 * width};

  std::size_t size() const { return slab.size; }

  void apply(const Exec& exec, const Field& x, const Field& y) const {
    const auto from = [&](std::size_t first) { return part(padded, first, size()); };
    const auto row = [&](std::size_t first) { return part(padded, first, width); };
    tilework::copy(exec, x, from(width));
    slab.shift_row(exec, +1, row(size()), row(0));
    slab.shift_row(exec, -1, row(width), row(size() + width));
    tilework::copy(exec, 4 * x - from(0) - from(width - 1) - from(width + 1) - from(2 * width), y);
  }

  auto diagonal() const { return 4.0; }

  void sum_across_ranks(std::span<double> values) const {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), values.size(), MPI_DOUBLE, MPI_SUM, slab.ranks);
  }
};

struct Pattern {
  KOKKOS_INLINE_FUNCTION double operator()(std::size_t i) const { return i * i % 17; }
};

struct Results {
  Field scanned;
  Field smoothed;
  Field solution;
  double dot = 0;
  tilework::sparse::SolveResult solve;

  Results(const Exec& exec, const Slab& slab)
      : scanned("scanned", slab.size),
        smoothed("smoothed", slab.size),
        solution("solution", slab.size) {
    const Field b("b", slab.size);
    tilework::transform(exec, slab.first + tilework::positions(slab.size), b, Pattern{});

    // Each rank's scan starts from the sum of the ranks before it.
    const double own_sum = tilework::sum(exec, b);
    double before = 0;
    MPI_Exscan(&own_sum, &before, 1, MPI_DOUBLE, MPI_SUM, slab.ranks);
    tilework::exclusive_scan(exec, b, scanned, slab.rank == 0 ? 0.0 : before);

    const Laplacian laplacian{slab};
    dot = tilework::dot(exec, b, scanned);
    laplacian.sum_across_ranks({&dot, 1});

    const Field change("change", slab.size);
    tilework::copy(exec, b, smoothed);
    for (int step = 0; step < 10; ++step) {
      laplacian.apply(exec, smoothed, change);
      tilework::axpy(exec, -0.125, change, smoothed);
    }

    solve =
        tilework::sparse::conjugate_gradient(exec, laplacian, b, solution, {.tolerance = 1e-10});
  }
};

bool agrees_with_one_rank(const Exec& exec, const Slab& slab) {
  const Results together(exec, slab);
  const Results alone(exec, Slab(MPI_COMM_SELF));
  const auto difference = [&](const Field& mine, const Field& whole) {
    return tilework::norm_max(exec, mine - part(whole, slab.first, slab.size)) /
           tilework::norm_max(exec, whole);
  };
  bool all_agree = true;
  const auto report = [&](const char* name, bool agrees_here) {
    int agrees = agrees_here ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &agrees, 1, MPI_INT, MPI_MIN, slab.ranks);
    if (slab.rank == 0) std::printf("%-8s %s\n", name, agrees != 0 ? "agrees" : "DIFFERS");
    all_agree &= agrees != 0;
  };
  // The first three are exact on these numbers. The solver's sums round in another order.
  report("scan", difference(together.scanned, alone.scanned) == 0);
  report("dot", together.dot == alone.dot);
  report("stencil", difference(together.smoothed, alone.smoothed) == 0);
  report("solve", difference(together.solution, alone.solution) < 1e-9 &&
                      together.solve.converged() && alone.solve.converged());
  if (slab.rank == 0) {
    std::printf("%zu iterations on %d ranks, %zu on one\n", together.solve.iterations, slab.count,
                alone.solve.iterations);
  }
  return all_agree;
}

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  bool agrees = false;
  if (const Slab slab(MPI_COMM_WORLD); slab.count <= static_cast<int>(height)) {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    agrees = agrees_with_one_rank(Exec{}, slab);
  } else if (slab.rank == 0) {
    std::fprintf(stderr, "The grid has rows for %zu ranks at most.\n", height);
  }
  MPI_Finalize();
  return agrees ? 0 : 1;
}
