// The only test file that includes OpenCV.
#include "oracle.hpp"

#include <opencv2/imgproc.hpp>

namespace tilework::test::oracle {
namespace {

cv::Mat mat_of(const Picture& picture, int depth) {
  cv::Mat converted;
  cv::Mat(picture.values).reshape(picture.channels, picture.rows).convertTo(converted, depth);
  return converted;
}

Picture picture_of(const cv::Mat& mat) {
  Picture picture{mat.rows, mat.cols, mat.channels()};
  mat.convertTo(cv::Mat(mat.size(), CV_64FC(mat.channels()), picture.values.data()), CV_64F);
  return picture;
}

cv::Mat padded(const Picture& in, int depth, int radius, const image::Options& options) {
  constexpr int borders[] = {cv::BORDER_REPLICATE, cv::BORDER_REFLECT, cv::BORDER_REFLECT_101,
                             cv::BORDER_WRAP, cv::BORDER_CONSTANT};
  cv::Mat result;
  cv::copyMakeBorder(mat_of(in, depth), result, radius, radius, radius, radius,
                     borders[static_cast<int>(options.border)],
                     cv::Scalar::all(options.border_value));
  return result;
}

Reference filtered(int depth, int radius,
                   const std::function<void(const cv::Mat&, cv::Mat&)>& filter) {
  return [=](const Picture& in, const image::Options& options) {
    cv::Mat out;
    filter(padded(in, depth, radius, options), out);
    return picture_of(out({radius, radius, in.columns, in.rows}));
  };
}

cv::Mat square(int size) { return cv::Mat::ones(size, size, CV_8U); }

}  // namespace

using Source = const cv::Mat&;

Reference gaussian(int size, double sigma, In type) {
  return filtered(type == In::bytes ? CV_8U : CV_64F, size / 2, [=](Source in, cv::Mat& out) {
    cv::GaussianBlur(in, out, {size, size}, sigma);
  });
}

Reference box(int size) {
  return filtered(CV_64F, size / 2, [=](Source in, cv::Mat& out) {
    cv::blur(in, out, {size, size});
  });
}

Reference correlation(const std::vector<double>& weights, int columns) {
  const int rows = static_cast<int>(weights.size()) / columns;
  return filtered(CV_64F, std::max(rows, columns) / 2, [=](Source in, cv::Mat& out) {
    cv::filter2D(in, out, -1, cv::Mat(weights).reshape(1, rows));
  });
}

Reference sobel(int dx, int dy) {
  return filtered(CV_64F, 1, [=](Source in, cv::Mat& out) { cv::Sobel(in, out, -1, dx, dy); });
}

Reference scharr(int dx, int dy) {
  return filtered(CV_64F, 1, [=](Source in, cv::Mat& out) { cv::Scharr(in, out, -1, dx, dy); });
}

Reference sobel_magnitude() {
  return filtered(CV_64F, 1, [](Source in, cv::Mat& out) {
    cv::Mat dx;
    cv::Mat dy;
    cv::Sobel(in, dx, -1, 1, 0);
    cv::Sobel(in, dy, -1, 0, 1);
    out = cv::abs(dx) + cv::abs(dy);
  });
}

Reference laplacian() {
  return filtered(CV_64F, 1, [](Source in, cv::Mat& out) { cv::Laplacian(in, out, -1); });
}

Reference erode(int size) {
  return filtered(CV_64F, size / 2,
                  [=](Source in, cv::Mat& out) { cv::erode(in, out, square(size)); });
}

Reference dilate(int size) {
  return filtered(CV_64F, size / 2,
                  [=](Source in, cv::Mat& out) { cv::dilate(in, out, square(size)); });
}

Reference median(int size) {
  // Beyond 5 OpenCV takes only bytes.
  return filtered(size > 5 ? CV_8U : CV_32F, size / 2,
                  [=](Source in, cv::Mat& out) { cv::medianBlur(in, out, size); });
}

Picture resized(const Picture& in, int columns, int rows, bool by_area) {
  cv::Mat out;
  cv::ipp::setUseIPP(false);  // It rounds places in its own way.
  cv::resize(mat_of(in, CV_64F), out, {columns, rows}, 0, 0,
             by_area ? cv::INTER_AREA : cv::INTER_LINEAR);
  cv::ipp::setUseIPP(true);
  return picture_of(out);
}

Reference pyr_down() {
  return [](const Picture& in, const image::Options& options) {
    cv::Mat out;
    cv::pyrDown(padded(in, CV_8U, 2, options), out);
    return picture_of(out({1, 1, (in.columns + 1) / 2, (in.rows + 1) / 2}));
  };
}

Reference harris(double white) {
  return filtered(CV_32F, 2,
                  [=](Source in, cv::Mat& out) { cv::cornerHarris(in / white, out, 3, 3, 0.04); });
}

Reference grey() {
  return windowed(0, 1, [](const At& at, int, int, int) {
    return 0.299 * at(0, 0, 0) + 0.587 * at(0, 0, 1) + 0.114 * at(0, 0, 2);
  });
}

Reference grey_of_bytes() {
  return filtered(CV_8U, 0,
                  [](Source in, cv::Mat& out) { cv::cvtColor(in, out, cv::COLOR_RGB2GRAY); });
}

Reference equalize() {
  return filtered(CV_8U, 0, [](Source in, cv::Mat& out) {
    std::vector<cv::Mat> planes;
    cv::split(in, planes);
    for (auto& plane : planes) cv::equalizeHist(plane, plane);
    cv::merge(planes, out);
  });
}

Reference windowed(int radius, int channels,
                   const std::function<double(const At&, int, int, int)>& function) {
  return [=](const Picture& in, const image::Options& options) {
    const Picture wide = picture_of(padded(in, CV_64F, radius, options));
    Picture out{in.rows, in.columns, channels};
    for (int row = 0; row < in.rows; ++row) {
      for (int column = 0; column < in.columns; ++column) {
        const auto at = [&](int dx, int dy, int c) {
          return wide(radius + row + dy, radius + column + dx, c);
        };
        for (int c = 0; c < channels; ++c)
          out(row, column, c) = function(std::cref(at), row, column, c);
      }
    }
    return out;
  };
}

Reference then(const Reference& first, const Reference& second) {
  return [=](const Picture& in, const image::Options& options) {
    return second(first(in, options), options);
  };
}

Reference halved(const Reference& whole) {
  return [=](const Picture& in, const image::Options& options) {
    const Picture all = whole(in, options);
    Picture half{(all.rows + 1) / 2, (all.columns + 1) / 2, all.channels};
    for (int row = 0; row < half.rows; ++row) {
      for (int column = 0; column < half.columns; ++column) {
        for (int c = 0; c < half.channels; ++c) half(row, column, c) = all(2 * row, 2 * column, c);
      }
    }
    return half;
  };
}

Picture canny(const Picture& in, double low, double high) {
  cv::Mat out;
  cv::Canny(mat_of(in, CV_8U), out, low, high);
  return picture_of(out);
}

Picture integral(const Picture& in) {
  cv::Mat out;
  cv::integral(mat_of(in, CV_64F), out, CV_64F);
  return picture_of(out);
}

}  // namespace tilework::test::oracle
