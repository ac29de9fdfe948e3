// OpenCV's labelling, measurements and Otsu's threshold as peers.
#include <memory>
#include <vector>

#include "objects.hpp"
#include "opencv.hpp"

namespace tilework::bench::images {
namespace {

/// Times `call(in, out, algorithm)` with the one of OpenCV's algorithms that is fastest here.
template <class Problem, class Call>
Prepared with_fastest_algorithm(Problem& p, Call call, const std::function<std::string()>& check) {
  std::vector<OpenCvCall> calls;
  for (const int algorithm : {cv::CCL_BOLELLI, cv::CCL_GRANA, cv::CCL_WU}) {
    calls.push_back(bound_to_mats(p, [=](cv::Mat& in, cv::Mat& out) { call(in, out, algorithm); }));
  }
  return {.run = fastest_in_opencv(calls, p.given.threads), .check = check};
}

// OpenCV counts the background as a component.

const auto opencv_label =
    opencv_peer<Label, u8c1>("image.label", "cv::connectedComponents", [](auto& p) {
      const auto call = [&p](cv::Mat& in, cv::Mat& out, int algorithm) {
        cv::connectedComponents(in, out, p.neighbours, CV_32S, algorithm);
      };
      return with_fastest_algorithm(p, call, [&p] { return p.check_parts(); });
    });

struct OpenCvMeasures {
  cv::Mat_<int> stats;
  cv::Mat_<double> centroids;

  Measures of(int label) const {
    return {stats(label, cv::CC_STAT_AREA),
            stats(label, cv::CC_STAT_LEFT),
            stats(label, cv::CC_STAT_TOP),
            stats(label, cv::CC_STAT_WIDTH),
            stats(label, cv::CC_STAT_HEIGHT),
            centroids(label, 1),
            centroids(label, 0)};
  }
};

const auto opencv_regions =
    opencv_peer<Regions, u8c1>("image.regions", "cv::connectedComponentsWithStats", [](auto& p) {
      if (p.mean != "none") throw NotApplicable("OpenCV does not give the regions' means");
      const auto found = std::make_shared<OpenCvMeasures>();
      const auto call = [&p, found](cv::Mat& in, cv::Mat& out, int algorithm) {
        cv::connectedComponentsWithStats(in, out, found->stats, found->centroids, p.neighbours,
                                         CV_32S, algorithm);
      };
      return with_fastest_algorithm(p, call, [&p, found] {
        const auto labels = renumbering(p.expected(), plane_from(p.out));
        if (labels.size() != p.expected().count) return p.check_parts();
        return p.check_measures([&](std::size_t i) { return found->of(labels[i]); });
      });
    });

const auto opencv_otsu =
    opencv_peer<Otsu, u8c1, u16c1>("image.otsu", "cv::threshold with THRESH_OTSU", [](auto& p) {
      return on_mats(p, [](cv::Mat& in, cv::Mat& out) {
        cv::threshold(in, out, 0, in.depth() == CV_8U ? 255 : 65535, cv::THRESH_OTSU);
      });
    });

}  // namespace
}  // namespace tilework::bench::images
