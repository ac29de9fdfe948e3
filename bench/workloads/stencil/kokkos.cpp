// The peers of the stencils: the same functors in tuned MDRangePolicy tiles, and in a range.
#include <array>
#include <cstdint>
#include <vector>

#include "problems.hpp"
#include "workloads/fastest_call.hpp"

namespace tilework::bench::volumes {
namespace {

using Tile = std::array<int, 3>;

template <class View, class Op>
struct CellBody {
  View in;
  View out;
  Op op;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, int j, int k) const {
    out(i, j, k) = op([&](int dx, int dy, int dz) { return in(i + dx, j + dy, k + dz); });
  }
};

template <class Cell, bool IsLeft>
struct FlatBody {
  Cell cell;
  std::uint32_t columns;
  std::uint32_t rows;
  int ghosts;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t number) const {
    const int column = ghosts + static_cast<int>(number % columns);
    const int row = ghosts + static_cast<int>(number / columns % rows);
    const int plane = ghosts + static_cast<int>(number / columns / rows);
    cell(IsLeft ? column : plane, row, IsLeft ? plane : column);
  }
};

void require_ghosts(const Layers& layers) {
  if (layers.ghosts == 0) throw NotApplicable("Kokkos' loops have no borders");
}

/// From the fastest axis on. Zeros leave the choice to Kokkos.
std::vector<Tile> tiles_to_try(bool is_gpu, int columns) {
  if (is_gpu) {
    return {{0, 0, 0},  {32, 4, 1}, {32, 8, 1},  {32, 4, 2},  {32, 2, 4}, {32, 4, 4}, {32, 1, 8},
            {64, 4, 1}, {64, 2, 2}, {128, 2, 1}, {256, 1, 1}, {4, 32, 2}, {2, 64, 2}};
  }
  return {{0, 0, 0},        {columns, 1, 1},   {columns, 4, 4}, {columns, 32, 2},
          {columns, 8, 32}, {columns, 16, 16}, {64, 8, 8}};
}

template <class Problem, class Op>
PeerCall in_tuned_tiles(const Problem& p, const Op& op) {
  using Exec = decltype(p.exec);
  using Policy = Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>, Kokkos::IndexType<int>>;
  const int ghosts = p.layers.ghosts;
  const auto end = [&](int axis) { return p.in.extent_int(axis) - ghosts; };
  const CellBody<typename Problem::View, Op> body{p.in, p.out, op};
  std::vector<PeerCall> calls;
  for (Tile tile : tiles_to_try(detail::includes<Exec>(On::gpu), p.layers.extent[0] - 2 * ghosts)) {
    if (!Problem::is_left) std::swap(tile[0], tile[2]);
    const Policy policy(p.exec, {ghosts, ghosts, ghosts}, {end(0), end(1), end(2)},
                        {tile[0], tile[1], tile[2]});
    calls.emplace_back([=] { Kokkos::parallel_for("tilework::bench::mdrange", policy, body); });
  }
  return fastest_of(calls);
}

template <class Problem, class Op>
PeerCall in_flat_range(const Problem& p, const Op& op) {
  using Policy = Kokkos::RangePolicy<decltype(p.exec), Kokkos::IndexType<std::uint32_t>>;
  const int ghosts = p.layers.ghosts;
  const std::size_t count = p.layers.count(ghosts);
  if (count > INT32_MAX) throw NotApplicable("the range counts in 32 bits");
  const auto inner = [&](int axis) { return std::uint32_t(p.layers.extent[axis] - 2 * ghosts); };
  const FlatBody<CellBody<typename Problem::View, Op>, Problem::is_left> body{
      {p.in, p.out, op}, inner(0), inner(1), ghosts};
  const Policy policy(p.exec, 0, count);
  return [=] { Kokkos::parallel_for("tilework::bench::flat", policy, body); };
}

template <template <class, class> class Problem>
auto with_kokkos_peers(const char* name) {
  return Workload<Problem, f32, f64>(name)
      .peer("mdrange", "Kokkos::parallel_for(MDRangePolicy), the fastest of several tilings",
            [](auto& p) {
              require_ghosts(p.layers);
              return p.with_stencil([&](const auto& op) { return in_tuned_tiles(p, op); });
            })
      .peer("flat", "Kokkos::parallel_for(RangePolicy) over the numbered cells", [](auto& p) {
        require_ghosts(p.layers);
        return p.with_stencil([&](const auto& op) { return in_flat_range(p, op); });
      });
}

const auto star_peers = with_kokkos_peers<StarSweep>("stencil.star");
const auto box_peers = with_kokkos_peers<BoxSweep>("stencil.box");

}  // namespace
}  // namespace tilework::bench::volumes
