// The data of `image.resize`, and its reference, in doubles on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "problems.hpp"

namespace tilework::bench::images {

inline std::size_t resized_length(const Case& c, std::size_t length) {
  return std::max<std::size_t>(1, (length * c.integer("percent") + 50) / 100);
}

/// In the order of `image::Interpolation`, and of the peers' tables.
enum class Method { nearest, linear, area };

inline Method interpolation_of(const Case& c) {
  const std::string name = c.text("interpolation");
  return name == "nearest" ? Method::nearest : name == "linear" ? Method::linear : Method::area;
}

/// Peers find the nearest pixel and an area in rounded arithmetic. NPP also has its own places:
/// from the first pixel's centre, or a quarter before that where an axis grows.
enum class Resizer { tilework, opencv, npp };

struct Share {
  std::size_t place;
  double weight;
};

/// For each result along an axis, the pixels that it is made of.
std::vector<std::vector<Share>> resize_shares(Resizer resizer, Method interpolation, int from,
                                              int to);

template <class Exec, class P>
struct Resize : Images<Exec, P> {
  Resize(const Exec& exec, const Case& c)
      : Images<Exec, P>(exec, c, resized_length(c, c.width), resized_length(c, c.height)) {}

  Method interpolation = interpolation_of(this->given);

  std::string check(Resizer resizer = Resizer::tilework) const {
    using T = typename P::Scalar;
    const auto in = to_host(this->in.view);
    const auto out = to_host(this->out.view);
    const auto across = resize_shares(resizer, interpolation, this->in.width(), this->out.width());
    const auto down = resize_shares(resizer, interpolation, this->in.height(), this->out.height());
    const bool is_peer = resizer != Resizer::tilework;
    const auto expected = [&](std::size_t y, std::size_t x, std::size_t c) {
      double total = std::is_integral_v<T> ? 0.5 : 0;
      for (const Share& row : down[y]) {
        for (const Share& column : across[x]) {
          total += row.weight * column.weight * in(row.place, column.place, c);
        }
      }
      for (int k = 0; k < 9 && is_peer && interpolation == Method::nearest; ++k) {
        const std::size_t row = down[y][0].place + k / 3 - 1;
        const std::size_t column = across[x][0].place + k % 3 - 1;
        if (row < in.extent(0) && column < in.extent(1) && in(row, column, c) == out(y, x, c)) {
          return static_cast<double>(out(y, x, c));
        }
      }
      return total;
    };
    return check_each(this->out.view, expected, tolerance(in, is_peer));
  }

 private:
  template <class Values>
  Tolerance tolerance(const Values& in, bool is_peer) const {
    if (interpolation == Method::nearest) return {};
    double brightest = 0;
    for (std::size_t y = 0; y < in.extent(0); ++y) {
      for (std::size_t x = 0; x < in.extent(1); ++x) {
        brightest = std::max<double>(brightest, in(y, x, 0));
      }
    }
    // Every library holds the place of a linear result in a float. OpenCV drops slivers of areas.
    const double float_place = 0x1p-23 * (in.extent(0) + in.extent(1));
    const double shift = interpolation == Method::linear ? float_place
                         : is_peer                       ? float_place + 2e-3
                                                         : 0;
    Tolerance allowed = rounding<P>();
    allowed.absolute += brightest * shift;
    return allowed;
  }
};

}  // namespace tilework::bench::images
