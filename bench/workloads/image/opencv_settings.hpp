// The ways in which OpenCV can run a call, of which a peer takes the fastest.
#pragma once

#include <functional>
#include <vector>

namespace tilework::bench::images {

using OpenCvCall = std::function<void()>;

/// An OpenCV on OpenMP shares Kokkos' threads.
bool opencv_uses_openmp();

/// The fastest of `calls`, which do the same, in the fastest of OpenCV's settings on `threads`:
/// with IPP or without, and with its work dealt out by itself or in even shares.
OpenCvCall fastest_in_opencv(const std::vector<OpenCvCall>& calls, int threads);

}  // namespace tilework::bench::images
