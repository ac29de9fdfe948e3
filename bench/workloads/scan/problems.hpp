// The data and the sequential references of the scan workloads.
#pragma once

#include <tilework/bench.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

namespace tilework::bench::scan {

/// The suite's name for Kokkos::complex<double>, the 16-byte element.
struct c128 {
  static constexpr const char* name = "c128";
  double parts[2];
};

/// `in` and `out` are the scalars, and `from` and `to` the elements that are scanned.
template <class Exec, class T, bool IsExclusive>
struct Prefix {
  static constexpr bool is_complex = std::is_same_v<T, c128>;
  static constexpr std::size_t parts = is_complex ? 2 : 1;
  using Scalar = std::conditional_t<is_complex, double, T>;
  using Element = std::conditional_t<is_complex, Kokkos::complex<double>, T>;

  Exec exec;
  Case c;
  std::size_t offset = c.integer("offset");
  Array<Exec, Scalar> in = random_array<Scalar>(exec, parts*(c.size + offset));
  Array<Exec, Scalar> out = array<Scalar>(exec, in.size());
  Array<Exec, Element> from{reinterpret_cast<Element*>(in.data()) + offset, c.size};
  Array<Exec, Element> to{reinterpret_cast<Element*>(out.data()) + offset, c.size};

  void reset() { spoil(out); }
  [[nodiscard]] std::string check() const {
    std::int64_t sums[parts] = {};
    return check_each(Array<Exec, Scalar>(out.data() + parts * offset, parts * c.size),
                      [&](std::size_t i) {
                        std::int64_t& sum = sums[i % parts];
                        const auto before = std::exchange(sum, sum + Random{}(parts * offset + i));
                        return IsExclusive ? before : sum;
                      });
  }
};

template <class Exec, class T>
struct Inclusive : Prefix<Exec, T, false> {
  Inclusive(const Exec& exec, const Case& c) : Prefix<Exec, T, false>{exec, c} {}
};

template <class Exec, class T>
struct Exclusive : Prefix<Exec, T, true> {
  Exclusive(const Exec& exec, const Case& c) : Prefix<Exec, T, true>{exec, c} {}
};

/// Keys in runs of random length: one run starts in each stretch of `run` elements.
struct Runs {
  std::size_t run;

  KOKKOS_FUNCTION int operator()(std::size_t i) const {
    const std::size_t stretch = i / run;
    const std::size_t start = Random{2, 0, std::int64_t(run) - 1}(stretch);
    return static_cast<int>((stretch + (i - stretch * run >= start ? 1 : 0)) % 1000);
  }
};

template <class Exec>
Array<Exec, int> make_keys(const Exec& exec, const Case& c) {
  auto keys = array<int>(exec, c.size);
  const Runs runs{static_cast<std::size_t>(c.integer("run"))};
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::size_t>>(exec, 0, c.size),
      KOKKOS_LAMBDA(std::size_t i) { keys(i) = runs(i); });
  return keys;
}

template <class Exec, class T>
struct ByKey {
  Exec exec;
  Case c;
  Array<Exec, int> keys = make_keys(exec, c);
  Array<Exec, T> in = random_array<T>(exec, c.size);
  Array<Exec, T> out = array<T>(exec, c.size);

  void reset() { spoil(out); }
  [[nodiscard]] std::string check() const {
    const auto key = to_host(keys);
    std::int64_t sum = 0;
    return check_each(out, [&](std::size_t i) {
      return sum = Random{}(i) + (i > 0 && key(i) == key(i - 1) ? sum : 0);
    });
  }
};

/// An output of unknown length. An implementation sets `count`, or leaves it in `device_count`.
template <class Exec>
struct Counted {
  static constexpr std::size_t unset = ~std::size_t{0};
  std::size_t count = unset;
  Kokkos::View<std::size_t, typename Exec::memory_space> device_count{"count"};

  void reset() {
    count = unset;
    spoil(device_count);
  }
  [[nodiscard]] std::size_t get() const { return count != unset ? count : to_host(device_count)(); }
};

/// Checks that `out` starts with `value(i)` for each i below `size` that `is_kept`.
template <class View, class IsKept, class Value>
std::string check_kept(const View& out, std::size_t count, std::size_t size, const IsKept& is_kept,
                       const Value& value) {
  const auto actual = to_host(View(out.data(), std::min(count, out.size())));
  std::size_t kept = 0;
  for (std::size_t i = 0; i < size; ++i) {
    if (!is_kept(i)) continue;
    if (kept == actual.extent(0)) return "too few results";
    auto wrong = check_value(actual(kept++), value(i));
    if (!wrong.empty()) return wrong + " for input " + std::to_string(i);
  }
  return kept == count ? "" : "too many results";
}

template <class Exec, class T>
struct Unique {
  Exec exec;
  Case c;
  Array<Exec, int> keys = make_keys(exec, c);
  Array<Exec, int> firsts = array<int>(exec, c.size);
  Counted<Exec> kept = {};

  void reset() {
    spoil(firsts);
    kept.reset();
  }
  [[nodiscard]] std::string check() const {
    const auto key = to_host(keys);
    const auto is_head = [&](std::size_t i) { return i == 0 || key(i) != key(i - 1); };
    return check_kept(firsts, kept.get(), c.size, is_head, key);
  }
};

template <class Exec, class T>
struct ReduceByKey : Unique<Exec, T> {
  using Keys = Unique<Exec, T>;
  Array<Exec, T> in = random_array<T>(this->exec, this->c.size);
  Array<Exec, T> totals = array<T>(this->exec, this->c.size);

  ReduceByKey(const Exec& exec, const Case& c) : Keys{exec, c} {}

  void reset() {
    Keys::reset();
    spoil(totals);
  }
  [[nodiscard]] std::string check() const {
    const auto key = to_host(this->keys);
    std::int64_t sum = 0;
    const auto is_last = [&](std::size_t i) {
      sum += Random{}(i);
      return i + 1 == in.size() || key(i) != key(i + 1);
    };
    return Keys::check() + check_kept(totals, this->kept.get(), in.size(), is_last,
                                      [&](std::size_t) { return std::exchange(sum, 0); });
  }
};

template <class T>
struct Below {
  T limit;
  KOKKOS_FUNCTION bool operator()(const T& value) const { return value < limit; }
};

template <class Exec, class T>
struct CopyIf {
  static constexpr Random percentiles{1, 0, 99};
  Exec exec;
  Case c;
  Below<T> predicate{static_cast<T>(c.integer("keep"))};
  Array<Exec, T> in = random_array<T>(exec, c.size, percentiles);
  Array<Exec, T> out = array<T>(exec, c.size);
  Counted<Exec> kept = {};

  void reset() {
    spoil(out);
    kept.reset();
  }
  [[nodiscard]] std::string check() const { return check_part(out, kept.get(), true); }
  [[nodiscard]] std::string check_part(const Array<Exec, T>& part, std::size_t count,
                                       bool wanted) const {
    const auto is_kept = [&](std::size_t i) { return predicate(T(percentiles(i))) == wanted; };
    return check_kept(part, count, c.size, is_kept, percentiles);
  }
};

template <class Exec, class T>
struct Partition : CopyIf<Exec, T> {
  Array<Exec, T> rest = array<T>(this->exec, this->c.size);

  Partition(const Exec& exec, const Case& c) : CopyIf<Exec, T>{exec, c} {}

  void reset() {
    CopyIf<Exec, T>::reset();
    spoil(rest);
  }
  [[nodiscard]] std::string check() const {
    return CopyIf<Exec, T>::check() + this->check_part(rest, rest.size() - this->kept.get(), false);
  }
};

/// Sums along the rows or the columns of a row-major matrix.
template <class Exec, class T>
struct Matrix {
  using View = Kokkos::View<T**, Kokkos::LayoutRight, typename Exec::memory_space>;
  Exec exec;
  Case c;
  bool along_rows = c.text("along") == "rows";
  Array<Exec, T> in = random_array<T>(exec, c.size);
  Array<Exec, T> out = array<T>(exec, c.size);
  View from{in.data(), c.height, c.width};
  View to{out.data(), c.height, c.width};

  void reset() { spoil(out); }
  [[nodiscard]] std::string check() const {
    std::vector<std::int64_t> sums(along_rows ? c.height : c.width);
    return check_each(to, [&](std::size_t row, std::size_t column) {
      return sums[along_rows ? row : column] += Random{}(row * c.width + column);
    });
  }
};

/// Each GPU team scans its own `team_size` elements, one for each thread.
template <class Exec, class T>
struct Teams {
  static constexpr int team_size = 256;
  Exec exec;
  Case c;
  Array<Exec, T> in = random_array<T>(exec, c.size);
  Array<Exec, T> out = array<T>(exec, c.size);

  void reset() { spoil(out); }
  [[nodiscard]] std::string check() const {
    std::int64_t sum = 0;
    return check_each(
        out, [&](std::size_t i) { return sum = Random{}(i) + (i % team_size != 0 ? sum : 0); });
  }

  /// Runs `Scan{}(team, value)` in each thread.
  template <class Scan>
  void launch(const char* label) const {
    using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<team_size>>;
    const Policy policy(exec, static_cast<int>((c.size + team_size - 1) / team_size), team_size);
    Kokkos::parallel_for(label, policy, Kernel<Scan>{in.data(), out.data(), c.size});
  }

  template <class Scan>
  struct Kernel {
    const T* in;
    T* out;
    std::size_t size;

    template <class Member>
    KOKKOS_FUNCTION void operator()(const Member& team) const {
      const std::size_t i = std::size_t(team.league_rank()) * team_size + team.team_rank();
      const T sum = Scan{}(team, i < size ? in[i] : T{});
      if (i < size) out[i] = sum;
    }
  };
};

using InclusiveWorkload = Workload<Inclusive, i32, u8, i64, f32, f64, c128>;
using ExclusiveWorkload = Workload<Exclusive, i32, f64>;
using ByKeyWorkload = Workload<ByKey, i32, f64>;
using ReduceByKeyWorkload = Workload<ReduceByKey, i32, f64>;
using UniqueWorkload = Workload<Unique, i32>;
using CopyIfWorkload = Workload<CopyIf, i32, f64>;
using PartitionWorkload = Workload<Partition, i32>;
using MatrixWorkload = Workload<Matrix, i32>;
using TeamWorkload = Workload<Teams, i32, f64>;

}  // namespace tilework::bench::scan
