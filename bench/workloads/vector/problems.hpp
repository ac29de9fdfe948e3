// The data of the vector workloads, and what each operation must make of it.
#pragma once

#include <tilework/bench.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>

namespace tilework::bench::vectors {

// Small whole numbers and factors that are exact in binary, so that any order of arithmetic gives
// the same elements.
inline constexpr Random random_x{1};
inline constexpr Random random_y{2};
inline constexpr Random random_z{3};

/// `count` arrays of x, y, z and w. All start `offset` elements past an aligned address.
template <class Exec, class T>
struct Operands {
  using Value = T;
  static constexpr T a = 0.5;
  static constexpr T b = -1;  // Repeated calls neither grow nor decay.
  static constexpr T c = 2;

  Exec exec;
  std::size_t size;
  Array<Exec, T> x, y, z, w;
  double result = 0;
  std::size_t index = 0;
  /// How many roundings a term of a sum may suffer: by default, as in a plain loop.
  double roundings = 0;

  Operands(const Exec& space, const Case& setting, int count) : exec(space), size(setting.size) {
    const auto offset = static_cast<std::size_t>(setting.integer("offset"));
    Array<Exec, T>* const arrays[] = {&x, &y, &z, &w};
    for (int i = 0; i < count; ++i) {
      *arrays[i] = {array<T>(exec, size + offset), Kokkos::make_pair(offset, offset + size)};
    }
  }

  void reset() {
    fill_random(x, random_x);
    fill_random(y, random_y);
    fill_random(z, random_z);
    spoil(w);
    result = std::numeric_limits<double>::quiet_NaN();
    index = size;
    roundings = static_cast<double>(size);
  }

  /// Keeps a sum of Tilework's, whose error must not grow with the size.
  void keep_accurate(double sum) {
    result = sum;
    roundings = 4;
  }
};

/// Element i of each input, for references.
struct Inputs {
  double x, y, z;

  explicit Inputs(std::size_t i) : x(random_x(i)), y(random_y(i)), z(random_z(i)) {}
};

template <class Exec, class T, class Term>
std::string check_sum(const Operands<Exec, T>& p, double sum, const Term& term) {
  double total = 0;
  for (std::size_t i = 0; i < p.size; ++i) total += term(Inputs(i));
  return check_value(sum, total,
                     {.relative = (p.roundings + 2) * std::numeric_limits<T>::epsilon()});
}

template <class View, class Formula>
std::string check_elements(const View& view, const Formula& formula) {
  return check_each(view, [&](std::size_t i) { return formula(Inputs(i)); });
}

/// An operation names its `arrays`, the `passes` it makes over one, and how to `check` a problem.
template <class Operation>
struct ProblemOf {
  template <class Exec, class T>
  struct Problem : Operands<Exec, T> {
    Problem(const Exec& space, const Case& setting)
        : Operands<Exec, T>(space, setting, Operation::arrays) {}

    std::string check() const { return Operation::check(*this); }
  };
};

template <class Operation>
auto workload() {
  return Workload<ProblemOf<Operation>::template Problem, f32, f64>(Operation::name);
}

template <int Arrays, int Passes>
struct Traffic {
  static constexpr int arrays = Arrays;
  static constexpr int passes = Passes;
};

struct Copy : Traffic<2, 2> {
  static constexpr const char* name = "vector.copy";
  static std::string check(const auto& p) {
    return check_elements(p.y, [](Inputs in) { return in.x; });
  }
};

struct Fill : Traffic<1, 1> {
  static constexpr const char* name = "vector.fill";
  static std::string check(const auto& p) {
    return check_elements(p.x, [&](Inputs) { return p.a; });
  }
};

struct Scale : Traffic<1, 2> {
  static constexpr const char* name = "vector.scale";
  static std::string check(const auto& p) {
    return check_elements(p.x, [&](Inputs in) { return p.b * in.x; });
  }
};

struct ScaledCopy : Traffic<2, 2> {
  static constexpr const char* name = "vector.scaled_copy";
  static std::string check(const auto& p) {
    return check_elements(p.y, [&](Inputs in) { return p.a * in.x; });
  }
};

struct Axpy : Traffic<2, 3> {
  static constexpr const char* name = "vector.axpy";
  static std::string check(const auto& p) {
    return check_elements(p.y, [&](Inputs in) { return p.a * in.x + in.y; });
  }
};

struct Axpby : Traffic<2, 3> {
  static constexpr const char* name = "vector.axpby";
  static std::string check(const auto& p) {
    return check_elements(p.y, [&](Inputs in) { return p.a * in.x + p.b * in.y; });
  }
};

struct Add : Traffic<3, 3> {
  static constexpr const char* name = "vector.add";
  static std::string check(const auto& p) {
    return check_elements(p.z, [](Inputs in) { return in.x + in.y; });
  }
};

struct Multiply : Traffic<3, 3> {
  static constexpr const char* name = "vector.multiply";
  static std::string check(const auto& p) {
    return check_elements(p.z, [](Inputs in) { return in.x * in.y; });
  }
};

struct Triad : Traffic<3, 3> {
  static constexpr const char* name = "vector.triad";
  static std::string check(const auto& p) {
    return check_elements(p.z, [&](Inputs in) { return in.x + p.a * in.y; });
  }
};

struct Dot : Traffic<2, 2> {
  static constexpr const char* name = "vector.dot";
  static std::string check(const auto& p) {
    return check_sum(p, p.result, [](Inputs in) { return in.x * in.y; });
  }
};

struct Sum : Traffic<1, 1> {
  static constexpr const char* name = "vector.sum";
  static std::string check(const auto& p) {
    return check_sum(p, p.result, [](Inputs in) { return in.x; });
  }
};

struct Norm1 : Traffic<1, 1> {
  static constexpr const char* name = "vector.norm1";
  static std::string check(const auto& p) {
    return check_sum(p, p.result, [](Inputs in) { return std::abs(in.x); });
  }
};

struct Norm2 : Traffic<1, 1> {
  static constexpr const char* name = "vector.norm2";
  static std::string check(const auto& p) {
    return check_sum(p, p.result * p.result, [](Inputs in) { return in.x * in.x; });
  }
};

struct NormMax : Traffic<1, 1> {
  static constexpr const char* name = "vector.norm_max";
  static std::string check(const auto& p) {
    double largest = 0;
    for (std::size_t i = 0; i < p.size; ++i) largest = std::max(largest, std::abs(Inputs(i).x));
    return check_value(p.result, largest);
  }
};

struct Maximum : Traffic<1, 1> {
  static constexpr const char* name = "vector.maximum";
  // Kokkos' MaxLoc may name any of several equal elements.
  static std::string check(const auto& p) {
    double largest = Inputs(0).x;
    for (std::size_t i = 0; i < p.size; ++i) largest = std::max(largest, Inputs(i).x);
    if (p.index >= p.size || Inputs(p.index).x != largest) return "the index is not a maximum's";
    return check_value(p.result, largest);
  }
};

/// w = a x + b y + c z, and its 2-norm.
struct Fused : Traffic<4, 4> {
  static constexpr const char* name = "vector.fused";
  static std::string check(const auto& p) {
    const auto w = [&](Inputs in) { return p.a * in.x + p.b * in.y + p.c * in.z; };
    return check_elements(p.w, w) +
           check_sum(p, p.result * p.result, [&](Inputs in) { return w(in) * w(in); });
  }
};

}  // namespace tilework::bench::vectors
