// The patterns and references of the tests of labels, regions and Otsu's level.
#include "objects_oracle.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <random>
#include <utility>

namespace tilework::test::objects {

std::vector<Pattern> patterns(int rows, int columns) {
  std::minstd_rand random(rows * 1000 + columns);
  std::vector<Pattern> all;
  const auto add = [&](const std::string& name, const std::function<bool(int, int)>& is_set) {
    Picture picture{rows, columns};
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < columns; ++x) picture(y, x) = is_set(y, x) ? 1 + (x + y) % 100 : 0;
    }
    all.push_back({name + ", " + std::to_string(rows) + " by " + std::to_string(columns), picture});
  };
  for (const unsigned percent : {0, 15, 41, 59, 90}) {
    add("noise of " + std::to_string(percent), [&](int, int) { return random() % 100 < percent; });
  }
  add("chessboard", [](int y, int x) { return (x + y) % 2 == 1; });
  add("comb", [&](int y, int x) { return x % 2 == 1 || y == rows - 1; });
  add("winding", [&](int y, int x) { return x % 2 == 0 || y == (x % 4 == 1 ? 0 : rows - 1); });
  add("rising", [](int y, int x) { return (x + y) % 3 == 0; });
  add("falling", [&](int y, int x) { return (x + rows - y) % 3 == 0; });
  add("full", [](int, int) { return true; });
  return all;
}

Picture flooded(const Picture& in, int neighbours) {
  Picture labels{in.rows, in.columns};
  std::vector<std::pair<int, int>> pending;
  int count = 0;
  const auto reach = [&](int y, int x, int label) {
    const bool is_inside = y >= 0 && y < in.rows && x >= 0 && x < in.columns;
    if (!is_inside || in(y, x) == 0 || labels(y, x) != 0) return false;
    labels(y, x) = label;
    pending.emplace_back(y, x);
    return true;
  };
  for (int pixel = 0; pixel < in.rows * in.columns; ++pixel) {
    if (reach(pixel / in.columns, pixel % in.columns, count + 1)) ++count;
    while (!pending.empty()) {
      const auto [y, x] = pending.back();
      pending.pop_back();
      for (int k = 0; k < 9; ++k) {
        if (neighbours == 8 || k % 2 == 1) reach(y + k / 3 - 1, x + k % 3 - 1, count);
      }
    }
  }
  return labels;
}

Picture measured(const Picture& labels, const Picture& values, int count) {
  std::vector<std::vector<cv::Point>> members(count);
  for (int y = 0; y < labels.rows; ++y) {
    for (int x = 0; x < labels.columns; ++x) {
      const double label = labels(y, x);
      if (label >= 1 && label <= count) members[std::size_t(label) - 1].emplace_back(x, y);
    }
  }
  Picture table{count, 8};
  for (int i = 0; i < count; ++i) {
    if (members[i].empty()) continue;
    cv::Rect box;
    cv::Point2d centre;
    long double sum = 0;
    for (const cv::Point& point : members[i]) {
      box |= cv::Rect(point, cv::Size(1, 1));
      centre += cv::Point2d(point);
      sum += values(point.y, point.x);
    }
    const auto area = double(members[i].size());
    const std::vector<double> row{area,
                                  double(box.x),
                                  double(box.y),
                                  double(box.width),
                                  double(box.height),
                                  centre.y / area,
                                  centre.x / area,
                                  double(sum) / area};
    std::copy(row.begin(), row.end(), &table(i, 0));
  }
  return table;
}

int otsu_level(const Picture& in, bool has_bytes) {
  cv::Mat image;
  cv::Mat(in.values).convertTo(image, has_bytes ? CV_8U : CV_16U);
  return int(cv::threshold(image, image, 0, 1, cv::THRESH_BINARY | cv::THRESH_OTSU));
}

}  // namespace tilework::test::objects
