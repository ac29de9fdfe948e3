// Peers of the image workloads from OpenCV, with as many threads as ours.
#include "opencv.hpp"

#include "resize.hpp"

namespace tilework::bench::images {
namespace {

using cv::Mat;
constexpr int replicate = cv::BORDER_REPLICATE;

Mat square(int size) { return cv::getStructuringElement(cv::MORPH_RECT, {size, size}); }

const auto opencv_grey = opencv_peer<Grey, u8c3>("image.grey", "cv::cvtColor", [](auto& p) {
  return on_mats(p, [](Mat& in, Mat& out) { cv::cvtColor(in, out, cv::COLOR_RGB2GRAY); });
});

// Beyond its tables, OpenCV rounds the weights for bytes to 256ths.
const auto opencv_gaussian = opencv_peer<Gaussian, u8c1, u8c3, f32c1, u16c1, u8c4>(
    "image.gaussian", "cv::GaussianBlur", [](auto& p) {
      return on_mats(
          p,
          [n = p.window](Mat& in, Mat& out) {
            cv::GaussianBlur(in, out, {n, n}, 0, 0, replicate);
          },
          [&p] { return p.window > 7 ? p.compare(p.reference(), {.absolute = 3}) : p.check(); });
    });

const auto opencv_box = opencv_peer<Box, u8c1, u16c1, u8c4>("image.box", "cv::blur", [](auto& p) {
  return on_mats(p, [n = p.window](Mat& in, Mat& out) {
    cv::blur(in, out, {n, n}, {-1, -1}, replicate);
  });
});

const auto opencv_median =
    opencv_peer<Median, u8c1, u16c1, u8c4>("image.median", "cv::medianBlur", [](auto& p) {
      if (p.window > 5 && sizeof(*p.in.data()) > 1) {
        throw NotApplicable("OpenCV has this window only for bytes");
      }
      return on_mats(p, [n = p.window](Mat& in, Mat& out) { cv::medianBlur(in, out, n); });
    });

const auto opencv_erode =
    opencv_peer<Erode, u8c1, u16c1, u8c4>("image.erode", "cv::erode", [](auto& p) {
      return on_mats(p,
                     [shape = square(p.window)](Mat& in, Mat& out) { cv::erode(in, out, shape); });
    });

const auto opencv_dilate =
    opencv_peer<Dilate, u8c1, u16c1, u8c4>("image.dilate", "cv::dilate", [](auto& p) {
      return on_mats(p,
                     [shape = square(p.window)](Mat& in, Mat& out) { cv::dilate(in, out, shape); });
    });

const auto opencv_sobel = opencv_peer<Sobel, u8c1>("image.sobel", "cv::Sobel", [](auto& p) {
  return on_mats(p,
                 [](Mat& in, Mat& out) { cv::Sobel(in, out, CV_16S, 1, 0, 3, 1, 0, replicate); });
});

// OpenCV replicates the products of the gradients, not the pixels, so its outermost pixels differ.
const auto opencv_harris =
    opencv_peer<Harris, u8c1>("image.harris", "cv::cornerHarris", [](auto& p) {
      return on_mats(
          p, [](Mat& in, Mat& out) { cv::cornerHarris(in, out, 3, 3, harris_k, replicate); },
          [&p] { return p.compare(p.reference(), {.absolute = 1e-6}, 1); });
    });

const auto opencv_integral = opencv_peer<Integral, u8c1>(
    "image.integral", "cv::integral",
    [](auto& p) { return on_mats(p, [](Mat& in, Mat& out) { cv::integral(in, out, CV_32S); }); });

const auto opencv_pyr_down =
    opencv_peer<PyrDown, u8c1, u16c1, u8c4>("image.pyr_down", "cv::pyrDown", [](auto& p) {
      return on_mats(p, [](Mat& in, Mat& out) { cv::pyrDown(in, out, out.size(), replicate); });
    });

const auto opencv_resize =
    opencv_peer<Resize, u8c1, u8c3, f32c1, u16c1, u8c4>("image.resize", "cv::resize", [](auto& p) {
      constexpr int modes[] = {cv::INTER_NEAREST_EXACT, cv::INTER_LINEAR, cv::INTER_AREA};
      return on_mats(
          p,
          [mode = modes[int(p.interpolation)]](Mat& in, Mat& out) {
            cv::resize(in, out, out.size(), 0, 0, mode);
          },
          [&p] { return p.check(Resizer::opencv); });
    });

const auto opencv_equalize = opencv_peer<Equalize, u8c1>(
    "image.equalize", "cv::equalizeHist",
    [](auto& p) { return on_mats(p, [](Mat& in, Mat& out) { cv::equalizeHist(in, out); }); });

const auto opencv_canny = opencv_peer<Canny, u8c1>("image.canny", "cv::Canny", [](auto& p) {
  return on_mats(p, [&p](Mat& in, Mat& out) { cv::Canny(in, out, p.low, p.high); });
});

const auto opencv_sharpen =
    opencv_peer<Sharpen, u8c1>("image.sharpen", "cv::filter2D", [](auto& p) {
      const cv::Matx33f weights(0, -1, 0, -1, 5, -1, 0, -1, 0);
      return on_mats(p, [weights](Mat& in, Mat& out) {
        cv::filter2D(in, out, -1, weights, {-1, -1}, 0, replicate);
      });
    });

const auto opencv_edges = opencv_peer<Edges, u8c3>(
    "image.edges", "cv::cvtColor, GaussianBlur, spatialGradient, absdiff twice, add", [](auto& p) {
      const auto steps = [grey = mat_of(p.grey), blurred = mat_of(p.blurred),
                          dy = mat_of(p.out).clone()](Mat& in, Mat& out) {
        cv::cvtColor(in, grey, cv::COLOR_RGB2GRAY);
        cv::GaussianBlur(grey, blurred, {5, 5}, 0, 0, replicate);
        cv::spatialGradient(blurred, out, dy, 3, replicate);
        cv::absdiff(out, 0, out);
        cv::absdiff(dy, 0, dy);
        cv::add(out, dy, out);
      };
      return on_mats(p, steps, [&p] { return p.check(1); });
    });

}  // namespace
}  // namespace tilework::bench::images
