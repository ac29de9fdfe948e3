// Image: a Buffer2D of pixels with interleaved channels.
#pragma once

#include <cstdint>
#include <tilework/containers/buffer2d.hpp>

namespace tilework {

/// Its View is (row, column, channel) of T.
template <class T, std::size_t Channels = 1, class Space = DefaultMemorySpace>
using Image = Buffer2D<Kokkos::Array<T, Channels>, Space>;

template <std::size_t Channels, class Space = DefaultMemorySpace>
using ImageU8 = Image<std::uint8_t, Channels, Space>;
template <std::size_t Channels, class Space = DefaultMemorySpace>
using ImageU16 = Image<std::uint16_t, Channels, Space>;
template <std::size_t Channels, class Space = DefaultMemorySpace>
using ImageS16 = Image<std::int16_t, Channels, Space>;
template <std::size_t Channels, class Space = DefaultMemorySpace>
using ImageS32 = Image<std::int32_t, Channels, Space>;
template <std::size_t Channels, class Space = DefaultMemorySpace>
using ImageF32 = Image<float, Channels, Space>;
template <std::size_t Channels, class Space = DefaultMemorySpace>
using ImageF64 = Image<double, Channels, Space>;

}  // namespace tilework
