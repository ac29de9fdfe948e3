// Steps of a particle code: it bins the particles by cell, reorders their seven arrays, drops those
// that have left the box, and lists the neighbours of the others. It checks itself against brute
// force. `particles COUNT` also times Tilework and plain Kokkos.
#include <Kokkos_Sort.hpp>
#include <tilework/scan/prefix.hpp>
#include <tilework/sort.hpp>

#include <cmath>
#include <cstdint>
#include <random>
#include <set>
#include <utility>

#include "common.hpp"

using Integers = Kokkos::View<int*>;
using Triples = Kokkos::View<double* [3]>;

constexpr double time_step = 1.0 / 16;

struct Particles {
  Triples position, velocity;
  Kokkos::View<double*> mass, charge;
  Kokkos::View<std::int64_t*> id;
  Kokkos::View<std::int16_t*> species;
  Kokkos::View<float*> radius;

  int size() const { return id.extent_int(0); }

  Particles first(int count) const {
    const std::pair rows(0, count);
    return {{position, rows, Kokkos::ALL},
            {velocity, rows, Kokkos::ALL},
            {mass, rows},
            {charge, rows},
            {id, rows},
            {species, rows},
            {radius, rows}};
  }
};

/// A cube of cells, each as wide as a particle reaches. One more cell takes the leavers.
struct Box {
  int side;

  KOKKOS_FUNCTION int cell(int x, int y, int z) const { return (z * side + y) * side + x; }
  KOKKOS_FUNCTION int leavers() const { return side * side * side; }
  KOKKOS_FUNCTION bool holds(double x) const { return x >= 0 && x < side; }
  KOKKOS_FUNCTION int cell_at(double x, double y, double z) const {
    return holds(x) && holds(y) && holds(z) ? cell(int(x), int(y), int(z)) : leavers();
  }
};

/// Particle i has the neighbours from `offsets(i)` to `offsets(i + 1)` in `others`.
struct Simulation {
  Box box;
  Particles particles;
  Integers cell_starts, order, offsets, others;
};

template <class Position>
KOKKOS_FUNCTION bool are_neighbours(const Position& position, int i, int j) {
  double square = 0;
  for (int c = 0; c < 3; ++c) {
    square += (position(i, c) - position(j, c)) * (position(i, c) - position(j, c));
  }
  return i != j && square < 1;
}

struct WithTilework {
  static void regroup(const Exec& exec, Simulation& simulation) {
    const Box box = simulation.box;
    const Particles p = simulation.particles;
    const Integers order(simulation.order, std::pair(0, p.size()));
    const auto cell_of = KOKKOS_LAMBDA(std::size_t i) {
      return box.cell_at(p.position(i, 0), p.position(i, 1), p.position(i, 2));
    };
    tilework::bin(exec, tilework::generated(p.size(), cell_of), simulation.cell_starts, order);
    tilework::permute(exec, order, p.position, p.velocity, p.mass, p.charge, p.id, p.species,
                      p.radius);
  }

  static void to_offsets(const Exec& exec, const Integers& counts) {
    tilework::exclusive_scan(exec, counts, counts, 0);
  }
};

struct WithKokkos {
  struct ByCell {
    int cells;

    template <class Keys>
    KOKKOS_FUNCTION int bin(const Keys& keys, int i) const {
      return keys(i);
    }
    KOKKOS_FUNCTION int max_bins() const { return cells; }
    template <class Keys>
    KOKKOS_FUNCTION bool operator()(const Keys&, int, int) const {
      return false;
    }
  };

  static void regroup(const Exec& exec, Simulation& simulation) {
    const Box box = simulation.box;
    const Particles p = simulation.particles;
    const Integers cells(simulation.order, std::pair(0, p.size()));
    Kokkos::parallel_for(
        "cells", Each(exec, 0, p.size()), KOKKOS_LAMBDA(int i) {
          cells(i) = box.cell_at(p.position(i, 0), p.position(i, 1), p.position(i, 2));
        });
    Kokkos::BinSort<Integers, ByCell, Integers::device_type, int> bins(cells, {box.leavers() + 1});
    bins.create_permute_vector();
    const auto sort = [&](const auto&... arrays) { (bins.sort(arrays), ...); };
    sort(p.position, p.velocity, p.mass, p.charge, p.id, p.species, p.radius);
    simulation.cell_starts = bins.get_bin_offsets();
  }

  static void to_offsets(const Exec& exec, const Integers& counts) {
    Kokkos::parallel_scan(
        "offsets", Each(exec, 0, counts.size()), KOKKOS_LAMBDA(int i, int& sum, bool is_final) {
          const int count = counts(i);
          if (is_final) counts(i) = sum;
          sum += count;
        });
  }
};

int fetch(const Integers& array, int i) { return on_host(Kokkos::subview(array, i))(); }

/// Counts the neighbours of each particle or, once the counts are offsets, lists them.
void visit_neighbours(const Exec& exec, const Simulation& s, bool lists) {
  Kokkos::parallel_for(
      "neighbours", Each(exec, 0, s.particles.size()), KOKKOS_LAMBDA(int i) {
        int low[3], high[3];
        for (int c = 0; c < 3; ++c) {
          const int own = int(s.particles.position(i, c));
          low[c] = own > 0 ? own - 1 : 0;
          high[c] = own + 2 < s.box.side ? own + 2 : s.box.side;
        }
        int next = lists ? s.offsets(i) : 0;
        for (int z = low[2]; z < high[2]; ++z) {
          for (int y = low[1]; y < high[1]; ++y) {
            const int end = s.cell_starts(s.box.cell(high[0], y, z));
            for (int j = s.cell_starts(s.box.cell(low[0], y, z)); j < end; ++j) {
              if (!are_neighbours(s.particles.position, i, j)) continue;
              if (lists) s.others(next) = j;
              ++next;
            }
          }
        }
        if (!lists) s.offsets(i) = next;
      });
}

void drift(const Exec& exec, const Particles& p) {
  Kokkos::parallel_for(
      "drift", Each(exec, 0, p.size()), KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < 3; ++c) p.position(i, c) += time_step * p.velocity(i, c);
      });
}

template <class Method>
void step(const Exec& exec, Simulation& s, Clock& regrouping, Clock& listing) {
  drift(exec, s.particles);
  regrouping.time([&] {
    Method::regroup(exec, s);
    s.particles = s.particles.first(fetch(s.cell_starts, s.box.leavers()));
  });
  listing.time([&] {
    visit_neighbours(exec, s, false);
    Method::to_offsets(exec, Integers(s.offsets, std::pair(0, s.particles.size() + 1)));
    const int pairs = fetch(s.offsets, s.particles.size());
    if (pairs > s.others.extent_int(0)) s.others = Integers("others", pairs + pairs / 8);
    visit_neighbours(exec, s, true);
  });
}

/// About four particles to a cell. The arrays after `velocity` follow from a particle's number.
Simulation start(const Exec& exec, int count) {
  const Box box{int(std::cbrt(count / 4.0))};
  const Particles p{Triples("position", count),         Triples("velocity", count),
                    decltype(p.mass)("mass", count),    decltype(p.charge)("charge", count),
                    decltype(p.id)("id", count),        decltype(p.species)("species", count),
                    decltype(p.radius)("radius", count)};
  std::mt19937 random(1);
  const auto randomise = [&](const Triples& array, double low, double high) {
    const auto values = Kokkos::create_mirror_view(array);
    std::uniform_real_distribution<double> uniform(low, high);
    std::generate_n(values.data(), values.size(), [&] { return uniform(random); });
    Kokkos::deep_copy(array, values);
  };
  randomise(p.position, 0, box.side);
  randomise(p.velocity, -1, 1);
  Kokkos::parallel_for(
      "start", Each(exec, 0, count), KOKKOS_LAMBDA(int i) {
        p.id(i) = i;
        p.mass(i) = i + 1;
        p.charge(i) = -i;
        p.species(i) = std::int16_t(i % 1000);
        p.radius(i) = 0.5F * float(i);
      });
  return {box,
          p,
          Integers("cell starts", box.leavers() + 2),
          Integers("order", count),
          Integers("offsets", count + 1),
          {}};
}

/// Compares three steps with particles that never change their places, and with all their pairs.
template <class Method>
bool is_right(const Exec& exec) {
  constexpr int count = 1500;
  Simulation s = start(exec, count);
  const Particles all = s.particles;  // Unlike its first rows, a whole View is contiguous.
  const Particles unsorted = start(exec, count).particles;
  Clock ignored;
  for (int i = 0; i < 3; ++i) {
    step<Method>(exec, s, ignored, ignored);
    drift(exec, unsorted);
  }
  const auto x = on_host(unsorted.position), v = on_host(unsorted.velocity);
  std::vector<int> stayers;
  for (int i = 0; i < count; ++i) {
    if (s.box.cell_at(x(i, 0), x(i, 1), x(i, 2)) != s.box.leavers()) stayers.push_back(i);
  }
  std::multiset<std::pair<int, int>> expected, found;
  for (const int i : stayers) {
    for (const int j : stayers) {
      if (are_neighbours(x, i, j)) expected.emplace(i, j);
    }
  }

  const int kept = s.particles.size();
  const auto id = on_host(all.id);
  const auto offsets = on_host(s.offsets), others = on_host(s.others);
  const auto mass = on_host(all.mass), charge = on_host(all.charge);
  const auto species = on_host(all.species);
  const auto radius = on_host(all.radius);
  const auto position = on_host(all.position), velocity = on_host(all.velocity);
  bool is_whole = kept == int(stayers.size()) && kept < count;
  for (int i = 0; i < kept; ++i) {
    const int own = int(id(i));
    is_whole &= mass(i) == own + 1 && charge(i) == -own && species(i) == own % 1000 &&
                radius(i) == 0.5F * float(own);
    for (int c = 0; c < 3; ++c)
      is_whole &= position(i, c) == x(own, c) && velocity(i, c) == v(own, c);
    for (int k = offsets(i); k < offsets(i + 1); ++k) found.emplace(own, id(others(k)));
  }
  return is_whole && found == expected;
}

template <class Method>
void print_times(const Exec& exec, const char* name, int count) {
  Simulation s = start(exec, count);
  Clock regrouping, listing;
  for (int i = 0; i < 9; ++i) step<Method>(exec, s, regrouping, listing);
  std::printf("%-8s on %s: regrouping %8.3f ms, neighbour list %8.3f ms\n", name, Exec::name(),
              regrouping.median_milliseconds(), listing.median_milliseconds());
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto count = size_to_time(argc, argv);
  if (!count) return 2;
  const Exec exec;
  const bool are_right = is_right<WithTilework>(exec) && is_right<WithKokkos>(exec);
  std::puts(are_right ? "Both agree with brute force." : "A result is wrong.");
  if (are_right && *count != 0) {
    print_times<WithTilework>(exec, "Tilework", *count);
    print_times<WithKokkos>(exec, "Kokkos", *count);
  }
  return are_right ? 0 : 3;
}
