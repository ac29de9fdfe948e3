// References from OpenCV. Each pads its input with `copyMakeBorder`, applies the filter and crops.
#pragma once

#include "picture.hpp"

namespace tilework::test::oracle {

/// Whether OpenCV computes in bytes, with its own rounding, or in doubles.
enum class In { bytes, doubles };

Reference gaussian(int size, double sigma, In type);
Reference box(int size);
Reference correlation(const std::vector<double>& weights, int columns);
Reference sobel(int dx, int dy);
Reference scharr(int dx, int dy);
Reference sobel_magnitude();
Reference laplacian();
Reference erode(int size);
Reference dilate(int size);
Reference median(int size);
Reference pyr_down();
Reference harris(double white);
Reference grey();
Reference grey_of_bytes();
Reference equalize();

/// Gives `at(dx, dy, channel)` of a padded input to a function that computes one channel.
using At = std::function<double(int dx, int dy, int channel)>;
Reference windowed(
    int radius, int channels,
    const std::function<double(const At&, int row, int column, int channel)>& function);

/// `second` on the result of `first`.
Reference then(const Reference& first, const Reference& second);

/// Every other pixel of a result.
Reference halved(const Reference& whole);

/// `cv::resize` in doubles, linearly or by area.
Picture resized(const Picture& in, int columns, int rows, bool by_area);

/// For a replicated border.
Picture canny(const Picture& in, double low, double high);
Picture integral(const Picture& in);

}  // namespace tilework::test::oracle
