// A voxel-grid filter, which does what PCL's does: the finite points in each cube of a grid become
// their centroid, and the cubes come in the order of z, y and x. It checks itself against brute
// force. `voxels COUNT` also times Tilework and plain Kokkos.
#include <Kokkos_Sort.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <tilework/scan.hpp>
#include <tilework/sort.hpp>
#include <tilework/vector.hpp>

#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <map>
#include <random>
#include <stdexcept>
#include <utility>

#include "common.hpp"

using Cloud = Kokkos::View<float* [3]>;
using Keys = Kokkos::View<std::uint64_t*>;
using Point = std::array<float, 3>;

struct Sum {
  double of[3];
  double count;

  KOKKOS_FUNCTION Sum operator+(const Sum& other) const {
    return {{of[0] + other.of[0], of[1] + other.of[1], of[2] + other.of[2]}, count + other.count};
  }
};

/// Numbers the voxels of a bounding box. 64 bits hold a fine grid over a wide cloud.
struct Grid {
  float per_unit;
  double first[3] = {};
  std::uint64_t strides[4] = {1};

  KOKKOS_FUNCTION double index(float x) const { return floorf(x * per_unit); }

  /// Call it for each axis in turn.
  void span(int axis, float least, float most) {
    first[axis] = index(least);
    const double voxels = least <= most ? index(most) - first[axis] + 1 : 1;
    if (!(voxels * double(strides[axis]) < 0x1p53)) {
      throw std::invalid_argument("the leaf is too small: the cloud spans 2^53 voxels or more");
    }
    strides[axis + 1] = strides[axis] * std::uint64_t(voxels);
  }

  KOKKOS_FUNCTION std::uint64_t key(const Cloud& cloud, std::size_t i) const {
    std::uint64_t key = 0;
    for (int c = 0; c < 3; ++c) key += std::uint64_t(index(cloud(i, c)) - first[c]) * strides[c];
    return key;
  }
};

KOKKOS_INLINE_FUNCTION bool is_finite(float x, float y, float z) {
  return fabsf(x) <= FLT_MAX && fabsf(y) <= FLT_MAX && fabsf(z) <= FLT_MAX;
}

/// Each method keeps its memory between calls. `filter` returns the number of centroids.
struct WithTilework {
  Cloud finite;
  Keys all_keys, voxels;
  Kokkos::View<Sum*> all_sums;

  explicit WithTilework(int size)
      : finite("points", size),
        all_keys("keys", size),
        voxels("voxels", size),
        all_sums("sums", size) {}

  int filter(const Exec& exec, const Cloud& cloud, float leaf, const Cloud& centroids) const {
    using namespace tilework;
    const auto is_kept = KOKKOS_LAMBDA(RowView<float> p) { return is_finite(p[0], p[1], p[2]); };
    const std::pair kept(std::size_t{0}, copy_if(exec, cloud, finite, is_kept));
    const Cloud points(finite, kept, Kokkos::ALL);
    const Keys keys(all_keys, kept);
    const auto sums = all_sums;

    const auto axis = [&](int c) { return Kokkos::subview(points, Kokkos::ALL, c); };
    const auto x = axis(0), y = axis(1), z = axis(2);
    const auto [x0, x1, y0, y1, z0, z1] =
        evaluate(exec, minimum(x), maximum(x), minimum(y), maximum(y), minimum(z), maximum(z));
    Grid grid{1 / leaf};
    grid.span(0, x0.value, x1.value);
    grid.span(1, y0.value, y1.value);
    grid.span(2, z0.value, z1.value);

    Kokkos::parallel_for(
        "keys", Each(exec, 0, keys.size()),
        KOKKOS_LAMBDA(int i) { keys(i) = grid.key(points, i); });
    const auto term = KOKKOS_LAMBDA(std::size_t i) {
      return Sum{{points(i, 0), points(i, 1), points(i, 2)}, 1};
    };
    sort_by_key(exec, keys, points);
    const int count = reduce_by_key(exec, keys, generated(keys.size(), term), voxels, sums);
    Kokkos::parallel_for(
        "centroids", Each(exec, 0, count), KOKKOS_LAMBDA(int i) {
          for (int c = 0; c < 3; ++c) centroids(i, c) = float(sums(i).of[c] / sums(i).count);
        });
    return count;
  }
};

/// Sums in a hash table by atomics, and sorts only the voxels.
struct WithKokkos {
  Kokkos::UnorderedMap<std::uint64_t, void> table;
  Kokkos::View<double* [4], Kokkos::LayoutRight> all_sums;
  Keys all_keys;

  explicit WithKokkos(int size)
      : table(size), all_sums("sums", table.capacity()), all_keys("keys", size) {}

  int filter(const Exec& exec, const Cloud& cloud, float leaf, const Cloud& centroids) {
    using Min = Kokkos::Min<float>;
    using Max = Kokkos::Max<float>;
    const Each each_point(exec, 0, cloud.extent(0));
    float least[3], most[3];
    Kokkos::parallel_reduce(
        "bounds", each_point,
        KOKKOS_LAMBDA(int i, float& x0, float& x1, float& y0, float& y1, float& z0, float& z1) {
          if (!is_finite(cloud(i, 0), cloud(i, 1), cloud(i, 2))) return;
          widen(x0, x1, cloud(i, 0));
          widen(y0, y1, cloud(i, 1));
          widen(z0, z1, cloud(i, 2));
        },
        Min(least[0]), Max(most[0]), Min(least[1]), Max(most[1]), Min(least[2]), Max(most[2]));
    Grid grid{1 / leaf};
    for (int c = 0; c < 3; ++c) grid.span(c, least[c], most[c]);

    table.clear();
    const auto slots = table;  // NOLINT(performance-unnecessary-copy-initialization)
    const auto sums = all_sums;
    const Keys keys = all_keys;
    Kokkos::parallel_for(
        "sums", each_point, KOKKOS_LAMBDA(int i) {
          if (!is_finite(cloud(i, 0), cloud(i, 1), cloud(i, 2))) return;
          const auto slot = slots.insert(grid.key(cloud, i));
          if (slot.failed()) Kokkos::abort("the table of voxels is full");
          for (int c = 0; c < 4; ++c) {
            Kokkos::atomic_add(&sums(slot.index(), c), c < 3 ? double{cloud(i, c)} : 1.0);
          }
        });
    int count = 0;
    Kokkos::parallel_scan(
        "voxels", Each(exec, 0, slots.capacity()),
        KOKKOS_LAMBDA(int slot, int& next, bool is_final) {
          if (!slots.valid_at(slot)) return;
          if (is_final) keys(next) = slots.key_at(slot);
          ++next;
        },
        count);
    if (count > 1) Kokkos::sort(Keys(keys, std::pair(0, count)));
    Kokkos::parallel_for(
        "centroids", Each(exec, 0, count), KOKKOS_LAMBDA(int i) {
          const auto slot = slots.find(keys(i));
          for (int c = 0; c < 3; ++c) centroids(i, c) = float(sums(slot, c) / sums(slot, 3));
          for (int c = 0; c < 4; ++c) sums(slot, c) = 0;
        });
    return count;
  }

  KOKKOS_FUNCTION static void widen(float& least, float& most, float x) {
    least = x < least ? x : least;
    most = x > most ? x : most;
  }
};

/// Noisy samples of a sphere in no order, with a few points that a sensor has missed.
std::vector<Point> sphere(int count) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  std::vector<Point> points(count);
  for (Point& point : points) {
    point = {normal(random), normal(random), normal(random)};
    const float scale = (1 + normal(random) / 1000) / std::hypot(point[0], point[1], point[2]);
    for (float& x : point) x = random() % 300 == 0 ? NAN : x * scale;
  }
  return points;
}

Cloud uploaded(const std::vector<Point>& points) {
  Cloud cloud("cloud", points.size());
  const auto host = Kokkos::create_mirror_view(cloud);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (int c = 0; c < 3; ++c) host(i, c) = points[i][c];
  }
  Kokkos::deep_copy(cloud, host);
  return cloud;
}

template <class Method>
bool is_right(const Exec& exec, const std::vector<Point>& points, float leaf) {
  std::map<Point, Sum> expected;
  const auto index = [&](float x) { return std::floor(x * (1 / leaf)); };
  for (const auto& [x, y, z] : points) {
    if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z)) continue;
    Sum& sum = expected[{index(z), index(y), index(x)}];
    sum = sum + Sum{{x, y, z}, 1};
  }
  const Cloud centroids("centroids", points.size());
  const int count = Method(points.size()).filter(exec, uploaded(points), leaf, centroids);
  const auto found = on_host(centroids);
  bool agrees = count == int(expected.size());
  for (int i = 0; const auto& [voxel, sum] : expected) {
    for (int c = 0; c < 3; ++c) agrees &= std::abs(found(i, c) - sum.of[c] / sum.count) < 1e-6;
    ++i;
  }
  return agrees;
}

template <class Method>
bool is_right(const Exec& exec) {
  // The second grid has more voxels than an int can number.
  return is_right<Method>(exec, sphere(20000), 0.1F) &&
         is_right<Method>(exec, {{0, 0, 0}, {0.002F, 0, 0}, {100, 100, 100}}, 0.01F) &&
         is_right<Method>(exec, {{NAN, 0, 0}, {0, INFINITY, 0}}, 1);
}

template <class Method>
void print_time(const Exec& exec, const char* name, const Cloud& cloud) {
  const float leaf = std::sqrt(200.0F / float(cloud.extent(0)));  // About ten points to a voxel.
  const Cloud centroids("centroids", cloud.extent(0));
  Method method(cloud.extent(0));
  Clock clock;
  int count = 0;
  for (int i = 0; i < 7; ++i)
    clock.time([&] { count = method.filter(exec, cloud, leaf, centroids); });
  std::printf("%-8s on %s: %d voxels in %8.3f ms\n", name, Exec::name(), count,
              clock.median_milliseconds());
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto count = size_to_time(argc, argv);
  if (!count) return 2;
  const Exec exec;
  const bool are_right = is_right<WithTilework>(exec) && is_right<WithKokkos>(exec);
  std::puts(are_right ? "Both agree with brute force." : "A result is wrong.");
  if (are_right && *count != 0) {
    const Cloud cloud = uploaded(sphere(*count));
    print_time<WithTilework>(exec, "Tilework", cloud);
    print_time<WithKokkos>(exec, "Kokkos", cloud);
  }
  return are_right ? 0 : 3;
}
