// The acoustic wave equation u'' = Δu in a periodic unit cube, over MPI ranks. The program fails
// unless each rank's cells equal those of one rank alone, and the error falls with the fourth
// power of the spacing. Pass --gpu-aware if MPI can read the device's memory.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <numbers>
#include <string_view>
#include <utility>
#include <vector>

#include "halo.hpp"

constexpr int order = 4;
constexpr int reach = order / 2;
constexpr double duration = 0.125;

/// The exact solution, a plane wave that runs along (1, 2, -1).
struct PlaneWave : stencil::Star<0> {
  stencil::PerAxis<int> first_cell;
  double spacing;
  double time;

  template <class Window>
  KOKKOS_FUNCTION double operator()(const Window& w) const {
    const int x = first_cell[0] + w.x() - reach;
    const int y = first_cell[1] + w.y() - reach;
    const int z = first_cell[2] + w.z() - reach;
    return std::sin(2 * std::numbers::pi * ((x + 2 * y - z) * spacing - std::sqrt(6.0) * time));
  }
};

/// The next field, from the present one and the one before.
struct Leapfrog : stencil::Star<reach> {
  decltype(stencil::laplacian<order>()) laplacian;
  double step;

  template <class Window>
  KOKKOS_FUNCTION double operator()(const Window& u, double before) const {
    return 2 * u(0, 0, 0) - before + step * step * laplacian(u);
  }
};

/// The cells of a field that need no ghosts, and the six slabs around them.
struct Layers {
  stencil::Region core;
  std::vector<stencil::Region> shell;

  explicit Layers(const Field& u) : core{reach, reach} {
    for (int axis = 0; axis < 3; ++axis) core.end[axis] = u.extent_int(axis) - reach;
    for (int axis = 0; axis < 3; ++axis) {
      stencil::Region low = core;
      stencil::Region high = core;
      low.end[axis] = core.begin[axis] += reach;
      high.begin[axis] = core.end[axis] = std::max(core.end[axis] - reach, core.begin[axis]);
      shell.insert(shell.end(), {low, high});
    }
  }
};

void fill_exactly(const Exec& exec, const Block& block, int side, double time, const Field& u) {
  const PlaneWave wave{{}, block.cells().begin, 1.0 / side, time};
  stencil::apply(exec, u, u, wave, {.ghosts = reach});
}

Field propagate(const Exec& exec, const Block& block, int side, bool is_gpu_aware) {
  // Leapfrog is of second order in time, so its step shrinks with the square of the spacing.
  const int steps = side * side / 16;
  const Leapfrog leapfrog{{}, stencil::laplacian<order>(1.0 / side), duration / steps};
  Field u = block.field("u", reach);
  Field before = block.field("u a step before", reach);
  fill_exactly(exec, block, side, 0, u);
  fill_exactly(exec, block, side, -leapfrog.step, before);

  HaloExchange halo(block, stencil::Faces(u, reach), is_gpu_aware);
  const Layers layers(u);
  const auto advance = [&](const stencil::Region& cells) {
    stencil::apply(exec, stencil::zip(u, stencil::centre(before)), before, leapfrog,
                   {.ghosts = reach, .interior = cells});
  };
  for (int step = 0; step < steps; ++step) {
    halo.start(exec, u);
    advance(layers.core);
    halo.finish(exec, u);
    for (const stencil::Region& slab : layers.shell) advance(slab);
    std::swap(u, before);
  }
  exec.fence();  // The buffers go out of scope.
  return u;
}

struct Distance : stencil::Star<0> {
  KOKKOS_FUNCTION double operator()(double a, double b) const { return std::fabs(a - b); }
};

/// The largest difference between two fields, on any rank. MPI's maximum could hide a NaN.
template <class Other>
double distance(const Exec& exec, const Field& u, const Other& other) {
  double most = stencil::reduce(exec, stencil::zip(stencil::centre(u), stencil::centre(other)),
                                stencil::zip(), Distance{}, tilework::Maximum{}, {.ghosts = reach});
  if (std::isnan(most)) most = INFINITY;
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return most;
}

/// A block's cells and ghosts within the whole grid.
auto part_of(const Field& whole, const stencil::Region& cells) {
  const auto along = [&](int axis) {
    return std::pair(cells.begin[axis], cells.end[axis] + 2 * reach);
  };
  return Kokkos::subview(whole, along(0), along(1), along(2));
}

bool converges_and_equals_one_rank(const Exec& exec, bool is_gpu_aware, bool prints) {
  if (prints) std::printf("cells   error      order  against one rank\n");
  bool is_right = true;
  double coarser_error = 0;
  for (const int side : {16, 32, 64}) {
    const Block block(MPI_COMM_WORLD, side);
    const Field u = propagate(exec, block, side, is_gpu_aware);
    const Field whole = propagate(exec, Block(MPI_COMM_SELF, side), side, is_gpu_aware);
    const bool is_equal = distance(exec, u, part_of(whole, block.cells())) == 0;

    const Field exact = block.field("exact", reach);
    fill_exactly(exec, block, side, duration, exact);
    const double error = distance(exec, u, exact);
    const bool has_order = coarser_error != 0;
    const double seen_order = has_order ? std::log2(coarser_error / error) : order;
    coarser_error = error;
    is_right = is_right && is_equal && std::abs(seen_order - order) < 0.2;
    if (!prints) continue;
    std::printf("%d^3    %.3e  ", side, error);
    std::printf(has_order ? "%.2f   " : "       ", seen_order);
    std::printf("%s\n", is_equal ? "equal" : "DIFFERS");
  }
  return is_right;
}

int main(int argc, char** argv) {
  int threading = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int code = 2;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    const bool is_gpu_aware = argc == 2 && std::string_view(argv[1]) == "--gpu-aware";
    if (argc == 1 || is_gpu_aware) {
      code = converges_and_equals_one_rank(Exec{}, is_gpu_aware, rank == 0) ? 0 : 1;
    } else if (rank == 0) {
      std::fprintf(stderr, "usage: wave [--gpu-aware]\n");
    }
  } catch (const std::exception& error) {  // As when a block is thinner than its ghost layers.
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, code);
  }
  MPI_Finalize();
  return code;
}
