// References on the host for the image operators that see a whole image.
#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "resize.hpp"

namespace tilework::bench::images {

std::vector<u8> equalization_table(const HostValues<u8>& image) {
  std::vector<std::size_t> below(256);
  for (std::size_t y = 0; y < image.extent(0); ++y) {
    for (std::size_t x = 0; x < image.extent(1); ++x) ++below[image(y, x)];
  }
  std::partial_sum(below.begin(), below.end(), below.begin());
  const std::size_t darkest = *std::upper_bound(below.begin(), below.end(), 0U);
  std::vector<u8> table(256);
  std::iota(table.begin(), table.end(), 0);
  if (darkest == below.back()) return table;
  const float scale = 255.F / static_cast<float>(below.back() - darkest);
  for (int value = 0; value < 256; ++value) {
    table[value] = static_cast<u8>(
        std::lrint(static_cast<float>(std::max(below[value], darkest) - darkest) * scale));
  }
  return table;
}

std::vector<std::vector<Share>> resize_shares(Resizer resizer, Method interpolation, int from,
                                              int to) {
  std::vector<std::vector<Share>> shares(to);
  for (int i = 0; i < to; ++i) {
    const double centre = resizer == Resizer::npp && interpolation != Method::area
                              ? double(i) * from / to + (to > from ? 0.25 : 0.5)
                              : (i + 0.5) * from / to;
    if (interpolation == Method::nearest) {
      shares[i] = {{std::min<std::size_t>(centre, from - 1), 1}};
      continue;
    }
    // A linear result is the mean over one pixel's width around its centre.
    const double width = interpolation == Method::linear ? 1 : double(from) / to;
    const double begin = centre - width / 2;
    for (int x = static_cast<int>(std::floor(begin)); x < begin + width; ++x) {
      const double covered = std::min<double>(x + 1, begin + width) - std::max<double>(x, begin);
      shares[i].push_back({static_cast<std::size_t>(std::clamp(x, 0, from - 1)), covered / width});
    }
  }
  return shares;
}

std::vector<u8> canny_edges(const HostValues<u8>& image, int low, int high) {
  const auto height = static_cast<int>(image.extent(0));
  const auto width = static_cast<int>(image.extent(1));
  const auto at = [&](int x, int y) -> int {
    return image(std::clamp(y, 0, height - 1), std::clamp(x, 0, width - 1));
  };
  const auto slope = [&](int x, int y, int i, int j) {
    const auto step = [&](int k) {
      return at(x + i + k * j, y + j + k * i) - at(x - i + k * j, y - j + k * i);
    };
    return step(-1) + 2 * step(0) + step(1);
  };
  const auto is_inside = [&](int x, int y) { return x >= 0 && x < width && y >= 0 && y < height; };
  const auto place = [&](int x, int y) { return std::size_t(y) * width + x; };
  std::vector<i16> sizes(std::size_t(width) * height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      sizes[place(x, y)] =
          static_cast<i16>(std::abs(slope(x, y, 1, 0)) + std::abs(slope(x, y, 0, 1)));
  }
  const auto size = [&](int x, int y) { return is_inside(x, y) ? sizes[place(x, y)] : 0; };
  const auto is_ridge = [&](int x, int y) {
    const int own = size(x, y);
    if (own <= low) return false;
    const int dx = slope(x, y, 1, 0);
    const int dy = slope(x, y, 0, 1);
    const double tangent = 13573 / 32768.0;
    if (std::abs(dy) < tangent * std::abs(dx)) return own > size(x - 1, y) && own >= size(x + 1, y);
    if (std::abs(dy) > (tangent + 2) * std::abs(dx))
      return own > size(x, y - 1) && own >= size(x, y + 1);
    const int way = (dx < 0) == (dy < 0) ? 1 : -1;
    return own > size(x - way, y - 1) && own > size(x + way, y + 1);
  };

  std::vector<u8> edges(sizes.size());
  std::vector<std::pair<int, int>> pending;
  const auto reach = [&](int x, int y) {
    if (!is_inside(x, y) || edges[place(x, y)] != 0 || !is_ridge(x, y)) return;
    edges[place(x, y)] = 255;
    pending.emplace_back(x, y);
  };
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (size(x, y) > high) reach(x, y);
      while (!pending.empty()) {
        const auto [i, j] = pending.back();
        pending.pop_back();
        for (int k = 0; k < 9; ++k) reach(i + k % 3 - 1, j + k / 3 - 1);
      }
    }
  }
  return edges;
}

}  // namespace tilework::bench::images
