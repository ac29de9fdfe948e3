// One channel of a picture, and the loop over its pixels.
#pragma once

#include <tilework/containers.hpp>

namespace tilework::apps {

template <class T, class Exec>
using Plane = Image<T, 1, typename Exec::memory_space>;

/// A plane that is yet to be written.
template <class T, class Exec>
Plane<T, Exec> unset_plane(std::size_t rows, std::size_t columns) {
  Plane<T, Exec> plane;
  plane.create(rows, columns);
  return plane;
}

/// A kernel of our own: calls `body(row, column)` for each pixel of `plane`.
template <class Exec, class Like, class Body>
void for_each_position(const Exec& exec, const Like& plane, const Body& body) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  const int columns = static_cast<int>(plane.columns());
  Kokkos::parallel_for(
      "tilework::for_each_position", Policy(exec, static_cast<int>(plane.rows()), Kokkos::AUTO),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, columns),
                             [&](int column) { body(team.league_rank(), column); });
      });
}

}  // namespace tilework::apps
