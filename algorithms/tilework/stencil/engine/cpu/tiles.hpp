// Cuts a region into tiles, whose planes CPU threads share.
#pragma once

#include <tilework/core/workers.hpp>
#include <tilework/stencil/engine/cpu/tuning.hpp>

TILEWORK_BEGIN_CPU_CODE
namespace tilework::stencil::detail {

/// Each plane of each tile has a number, and each worker a range of those.
class CpuTiles {
 public:
  /// Tiles have at most these `columns` and `rows`. `radius` more rows are read on both sides.
  CpuTiles(const Region& region, int columns, int rows, int radius, int workers)
      : region_(region),
        workers_(workers),
        across_(divide_up(region.extent(0), columns)),
        down_(divide_up(region.extent(1), rows)) {
    // Threads that take whole tiles read no plane twice.
    const int even = divide_up(down_, workers) * workers;
    if (region.extent(1) / even >= greater(4 * radius, divide_up(rows, 4))) down_ = even;
  }

  int most_columns() const { return divide_up(region_.extent(0), across_); }
  int most_rows() const { return divide_up(region_.extent(1), down_); }

  /// Calls `visit` with the worker's planes of each of its tiles.
  template <class Visit>
  void for_each_of(int worker, const Visit& visit) const {
    const Range all{0, std::size_t(across_) * down_ * region_.extent(2)};
    for (Range own = all.share(worker, workers_); own.size() != 0;) {
      const Region tile = front_of(own);
      visit(tile);
      own.begin += tile.extent(2);
    }
  }

 private:
  /// As many of these planes, from the first on, as belong to one tile.
  Region front_of(Range numbers) const {
    const std::size_t depth = region_.extent(2);
    const std::size_t tile = numbers.begin / depth;
    const std::size_t plane = numbers.begin % depth;
    const Range parts[] = {
        whole(0).share(tile % across_, across_),
        whole(1).share(tile / across_, down_),
        {whole(2).begin + plane, whole(2).begin + lesser(plane + numbers.size(), depth)}};
    return {{int(parts[0].begin), int(parts[1].begin), int(parts[2].begin)},
            {int(parts[0].end), int(parts[1].end), int(parts[2].end)}};
  }

  Range whole(int axis) const {
    return {std::size_t(region_.begin[axis]), std::size_t(region_.end[axis])};
  }

  Region region_;
  int workers_;
  int across_;
  int down_;
};

}  // namespace tilework::stencil::detail
TILEWORK_END_CPU_CODE
