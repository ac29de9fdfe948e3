// The workloads that go with sorts, a search and a reordering, and Kokkos loops as peers.
#include <tilework/sort/permute.hpp>
#include <tilework/sort/search.hpp>

#include "problems.hpp"

namespace tilework::bench::sort {
namespace {

/// Keys that rise as squares do, so that no search can work out a place from a query.
struct Squares {
  u32* keys;
  std::size_t size;

  KOKKOS_FUNCTION u32 key(u64 i) const {
    const u64 share = (i << 32U) / size;
    return static_cast<u32>(share * share >> 32U);
  }
  KOKKOS_FUNCTION void operator()(std::size_t i) const { keys[i] = key(i); }
};

template <class Exec, class T>
struct Searching {
  Exec exec;
  Case c;
  Array<Exec, T> sorted = array<T>(exec, (c.size - 1) / c.integer("repeats") + 1);
  Array<Exec, T> queries = array<T>(exec, c.size);
  Array<Exec, u32> places = array<u32>(exec, c.size);
  Squares squares{sorted.data(), sorted.size()};

  Searching(const Exec& space, Case given) : exec(space), c(std::move(given)) {
    for_each_on(is_device<Exec>, squares.size, squares);
    fill(items_of(is_device<Exec>, c.size, queries.data()), c);
  }

  void reset() const { spoil(places); }

  [[nodiscard]] std::string check() const {
    const auto wanted = to_host(queries);
    const auto found = to_host(places);
    for (std::size_t i = 0; i < c.size; ++i) {
      const u32 place = found(i);
      const bool is_late =
          place > squares.size || (place > 0 && squares.key(place - 1) >= wanted(i));
      const bool is_early = place < squares.size && squares.key(place) < wanted(i);
      if (is_late || is_early) {
        return "query " + std::to_string(i) + " does not belong at " + std::to_string(place);
      }
    }
    return {};
  }
};

struct BisectionLoop {
  const u32* sorted;
  std::size_t size;
  const u32* queries;
  u32* places;

  KOKKOS_FUNCTION void operator()(std::size_t i) const {
    const u32 query = queries[i];
    u32 low = 0;
    for (auto high = static_cast<u32>(size); low < high;) {
      const u32 middle = low + (high - low) / 2;
      if (sorted[middle] < query) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    places[i] = low;
  }
};

template <class Exec, class T>
struct Permuting {
  Exec exec;
  Case c;
  Array<Exec, u32> order = array<u32>(exec, c.size);
  Array<Exec, T> elements = array<T>(exec, c.size);
  Kokkos::View<int, typename Exec::memory_space> status{"status"};

  Permuting(const Exec& space, Case given) : exec(space), c(std::move(given)) {
    fill(items_of(is_device<Exec>, c.size, order.data()), c, c.size);
  }

  void reset() const { fill_random(elements); }

  [[nodiscard]] std::string check() const {
    const auto from = to_host(order);
    return check_each(elements, [&](std::size_t i) { return Random{}(from(i)); });
  }

  [[nodiscard]] Prepared in_place(const std::function<void()>& run) const {
    return {.run = run, .before = [this] { reset(); }, .check = [this] { return check(); }};
  }
};

struct GatherLoop {
  const f64* from;
  const u32* order;
  f64* to;

  KOKKOS_FUNCTION void operator()(std::size_t i) const { to[i] = from[order[i]]; }
};

/// `Bytes` are read and written for each element, and the memory holds half as much again.
template <std::size_t Bytes>
Cost cost_of_lookups(const Case& c) {
  if (c.size >> 32U != 0) throw std::invalid_argument("the positions have 32 bits");
  return {.bytes = Bytes * c.size, .memory = Bytes * c.size * 3 / 2};
}

const auto search_workload =
    Workload<Searching, u32>("sort.search")
        .describe({"Finds the places of `size` queries, `repeats` for each sorted key",
                   {Axis::count(), distribution_axis(), Axis::integer("repeats", 1, 1, 1 << 30)},
                   cost_of_lookups<2 * sizeof(u32)>})
        .ours("tilework", "tilework::lower_bound(exec, sorted, queries, places)",
              [](auto& p) { tilework::lower_bound(p.exec, p.sorted, p.queries, p.places); })
        .peer("kokkos_loop", "parallel_for: a binary search for each query", [](auto& p) {
          Kokkos::parallel_for(
              "loop", indices(p.exec, p.c.size),
              BisectionLoop{p.sorted.data(), p.sorted.size(), p.queries.data(), p.places.data()});
        });

const auto permute_workload =
    Workload<Permuting, f64>("sort.permute")
        .describe({"x[i] becomes the old x[k[i]], for k from the `distribution`",
                   {Axis::count(), distribution_axis()},
                   cost_of_lookups<2 * sizeof(f64) + sizeof(u32)>})
        .ours(
            "tilework", "tilework::permute(exec, k, x, status)",
            [](auto& p) {
              return p.in_place([&p] { tilework::permute(p.exec, p.order, p.elements, p.status); });
            })
        .peer("kokkos_loop", "parallel_for: y(i) = x(k(i)), unchecked, and deep_copy(x, y)",
              [](auto& p) {
                return p.in_place([&p, spare = array<f64>(p.exec, p.c.size)] {
                  Kokkos::parallel_for("loop", indices(p.exec, p.c.size),
                                       GatherLoop{p.elements.data(), p.order.data(), spare.data()});
                  Kokkos::deep_copy(p.exec, p.elements, spare);
                });
              });

}  // namespace
}  // namespace tilework::bench::sort
