// One rank's block of a periodic grid, and the exchange of its ghost cells over MPI.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <string>
#include <tilework/stencil.hpp>
#include <vector>

namespace stencil = tilework::stencil;
using Exec = Kokkos::DefaultExecutionSpace;
using Field = Kokkos::View<double***>;

/// A rank's cells of a cube with `side` cells along each axis.
class Block {
 public:
  Block(MPI_Comm ranks, int side) {
    int count = 0;
    int along[3] = {};
    int place[3] = {};
    int is_periodic[3] = {1, 1, 1};
    MPI_Comm_size(ranks, &count);
    MPI_Dims_create(count, 3, along);
    MPI_Cart_create(ranks, 3, along, is_periodic, 0, &grid_);
    MPI_Cart_get(grid_, 3, along, is_periodic, place);
    for (int axis = 0; axis < 3; ++axis) {
      cells_.begin[axis] = side * place[axis] / along[axis];
      cells_.end[axis] = side * (place[axis] + 1) / along[axis];
    }
  }
  Block(const Block&) = delete;
  ~Block() { MPI_Comm_free(&grid_); }

  MPI_Comm ranks() const { return grid_; }
  const stencil::Region& cells() const { return cells_; }

  /// The rank that lies in `direction`.
  int neighbour(const stencil::Direction& direction) const {
    int rank = 0;
    int place[3] = {};
    MPI_Comm_rank(grid_, &rank);
    MPI_Cart_coords(grid_, rank, 3, place);
    for (int axis = 0; axis < 3; ++axis) place[axis] += direction[axis];
    MPI_Cart_rank(grid_, place, &rank);
    return rank;
  }

  Field field(const std::string& label, int ghosts) const {
    return Field(label, cells_.extent(0) + 2 * ghosts, cells_.extent(1) + 2 * ghosts,
                 cells_.extent(2) + 2 * ghosts);
  }

 private:
  MPI_Comm grid_{};
  stencil::Region cells_{};
};

/// Whatever is queued between `start` and `finish` runs while the messages travel. They pass
/// through the host unless MPI is GPU-aware.
class HaloExchange {
 public:
  HaloExchange(const Block& block, const stencil::Faces& faces, bool is_gpu_aware)
      : block_(block), faces_(faces), is_staged_(!is_gpu_aware) {}

  void start(const Exec& exec, const Field& u) {
    stencil::pack_faces(exec, faces_, outgoing_, u);
    if (is_staged_) Kokkos::deep_copy(exec, outgoing_on_host_, outgoing_);
    exec.fence();
    if (is_staged_) {
      post(outgoing_on_host_, incoming_on_host_);
    } else {
      post(outgoing_, incoming_);
    }
  }

  void finish(const Exec& exec, const Field& u) {
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    if (is_staged_) Kokkos::deep_copy(exec, incoming_, incoming_on_host_);
    stencil::unpack_faces(exec, faces_, incoming_, u);
  }

 private:
  using OnDevice = Kokkos::View<double*>;
  using OnHost = Kokkos::View<double*, Kokkos::HostSpace>;

  /// Two neighbours may be one rank, so a message is tagged with the direction in which it goes.
  static int tag(const stencil::Direction& way, int sign) {
    return 13 + sign * (way[0] + 3 * way[1] + 9 * way[2]);
  }

  template <class Buffer>
  void post(const Buffer& outgoing, const Buffer& incoming) {
    for (std::size_t i = 0; i < faces_.count(); ++i) {
      const stencil::Direction& way = faces_.direction(i);
      const int other = block_.neighbour(way);
      const auto in = faces_.message(incoming, i);
      const auto out = faces_.message(outgoing, i);
      MPI_Irecv(in.data(), in.extent_int(0), MPI_DOUBLE, other, tag(way, -1), block_.ranks(),
                &requests_[2 * i]);
      MPI_Isend(out.data(), out.extent_int(0), MPI_DOUBLE, other, tag(way, +1), block_.ranks(),
                &requests_[2 * i + 1]);
    }
  }

  const Block& block_;
  stencil::Faces faces_;
  bool is_staged_;
  OnDevice outgoing_{"outgoing", faces_.cells()};
  OnDevice incoming_{"incoming", faces_.cells()};
  OnHost outgoing_on_host_{"outgoing on the host", is_staged_ ? faces_.cells() : 0};
  OnHost incoming_on_host_{"incoming on the host", is_staged_ ? faces_.cells() : 0};
  std::vector<MPI_Request> requests_ = std::vector<MPI_Request>(2 * faces_.count());
};
