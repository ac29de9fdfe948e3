// Moves samples between a file's interleaved channels and a plane for each.
#pragma once

#include <array>
#include <tilework/io/image.hpp>
#include <vector>

#include "../backend.hpp"
#include "plane.hpp"

namespace tilework::apps {

template <class T>
using HostPlanes = std::vector<Plane<T, Kokkos::HostSpace>>;

TILEWORK_BEGIN_VECTOR_LOOPS
template <std::size_t Channels, class T, class Move>
void move_row(const HostPlanes<T>& planes, std::size_t y, T* samples, const Move& move) {
  const std::size_t columns = planes[0].columns();
  std::array<T*, Channels> rows{};
  for (std::size_t c = 0; c < Channels; ++c) rows[c] = planes[c].row(y)->data();
  T* const pixels = samples + y * columns * Channels;
  TILEWORK_INDEPENDENT_ITERATIONS
  for (std::size_t x = 0; x < columns; ++x) {
    for (std::size_t c = 0; c < Channels; ++c) move(rows[c][x], pixels[x * Channels + c]);
  }
}
TILEWORK_END_VECTOR_LOOPS

/// Calls `move(in_plane, in_file)` for each sample of two to four channels. The compiler must know
/// their number to vectorise.
template <class T, class Move>
void move_samples(const io::Threads& threads, const HostPlanes<T>& planes, T* samples,
                  const Move& move) {
  io::detail::for_each_share(threads, planes[0].rows(), [&](std::size_t first, std::size_t end) {
    for (std::size_t y = first; y < end; ++y) {
      if (planes.size() == 2) move_row<2>(planes, y, samples, move);
      if (planes.size() == 3) move_row<3>(planes, y, samples, move);
      if (planes.size() == 4) move_row<4>(planes, y, samples, move);
    }
  });
}

/// The same planes in the space `To`: copies, unless they are there already.
template <class To, class Exec, class In>
auto planes_in(const Exec& exec, const std::vector<In>& planes) {
  if constexpr (is_on_host<Exec>) {
    return planes;
  } else {
    std::vector<Plane<typename In::scalar_type, To>> copies(planes.size());
    for (std::size_t c = 0; c < planes.size(); ++c) planes[c].copy_to(exec, copies[c]);
    detail::fence(exec, "tilework::planes_in");
    return copies;
  }
}

template <class T>
HostPlanes<T> split_on_host(const io::Threads& threads, const io::RasterShape& shape, T* samples) {
  if (shape.channels == 1) {
    return {
        Plane<T, Kokkos::HostSpace>(samples, shape.rows, shape.columns, shape.columns * sizeof(T))};
  }
  HostPlanes<T> planes(shape.channels);
  for (auto& plane : planes) plane = unset_plane<T, Kokkos::HostSpace>(shape.rows, shape.columns);
  move_samples(threads, planes, samples, [](T& in_plane, T in_file) { in_plane = in_file; });
  return planes;
}

template <class T>
void interleave_on_host(const io::Threads& threads, const HostPlanes<T>& planes, T* samples) {
  move_samples(threads, planes, samples, [](T in_plane, T& in_file) { in_file = in_plane; });
}

/// On the host, the only plane of a grey file is its `samples`, which must then outlive it.
template <class Exec, class T>
std::vector<Plane<T, Exec>> split(const Exec& exec, const io::RasterShape& shape,
                                  std::vector<T>& samples) {
  return planes_in<Exec>(exec, split_on_host(io::threads_of(exec), shape, samples.data()));
}

template <class Exec, class In>
io::Raster interleave(const Exec& exec, const std::vector<In>& planes) {
  using T = typename In::scalar_type;
  std::vector<T> samples(planes[0].size() * planes.size());
  if (planes.size() == 1) {
    planes[0].download(exec, samples);
  } else {
    detail::fence(exec, "tilework::interleave");
    interleave_on_host(io::threads_of(exec), planes_in<Kokkos::HostSpace>(exec, planes),
                       samples.data());
  }
  return {{planes[0].rows(), planes[0].columns(), planes.size()}, std::move(samples)};
}

}  // namespace tilework::apps
