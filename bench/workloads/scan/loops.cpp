// Peers of the scan workloads: Kokkos' own patterns, and the standard library.
#include <algorithm>
#include <numeric>

#include "problems.hpp"

namespace tilework::bench::scan {
namespace {

/// Kokkos' GPU kernels are faster with 32-bit indices.
template <class Exec>
auto each_of(const Exec& exec, std::size_t size) {
  if (size >> 31 != 0) throw NotApplicable("this loop has 32-bit indices");
  return Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>(exec, 0, static_cast<int>(size));
}

template <bool IsExclusive, class Exec, class T>
void kokkos_sums(const Exec& exec, const Array<Exec, T>& in, const Array<Exec, T>& out) {
  using Sum = decltype(T{} + T{});  // Kokkos 3 scans nothing narrower than an int.
  Kokkos::parallel_scan(
      each_of(exec, in.size()), KOKKOS_LAMBDA(int i, Sum& sum, bool is_final) {
        const Sum before = sum;
        sum += in(i);
        if (is_final) out(i) = IsExclusive ? before : sum;
      });
}

/// Calls `place(i, is_kept, kept_before)` for each element.
template <class Exec, class IsKept, class Place>
std::size_t kokkos_select(const Exec& exec, std::size_t size, IsKept is_kept, Place place) {
  int total = 0;
  Kokkos::parallel_scan(
      each_of(exec, size),
      KOKKOS_LAMBDA(int i, int& kept, bool is_final) {
        const bool keeps = is_kept(i);
        if (is_final) place(i, keeps, kept);
        kept += keeps;
      },
      total);
  return total;
}

template <class T>
struct MatchesAt {
  const T* in;
  Below<T> predicate;
  KOKKOS_FUNCTION bool operator()(int i) const { return predicate(in[i]); }
};

struct DiffersAt {
  const int* keys;
  KOKKOS_FUNCTION bool operator()(int i) const { return i == 0 || keys[i] != keys[i - 1]; }
};

template <class T, bool KeepsRest = false>
struct PlaceAt {
  const T* in;
  T* out;
  T* rest = nullptr;
  KOKKOS_FUNCTION void operator()(int i, bool keeps, int kept) const {
    if (keeps) out[kept] = in[i];
    if (KeepsRest && !keeps) rest[i - kept] = in[i];
  }
};

template <class Problem>
auto matches_of(const Problem& p) {
  return MatchesAt<decltype(p.predicate.limit)>{p.in.data(), p.predicate};
}

template <class Exec, class T>
void kokkos_lines(const Matrix<Exec, T>& p) {
  using Policy = Kokkos::TeamPolicy<Exec>;
  const auto in = p.from;
  const auto out = p.to;
  const int rows = in.extent_int(0);
  const int columns = in.extent_int(1);
  if (!p.along_rows) {
    return Kokkos::parallel_for(
        each_of(p.exec, columns), KOKKOS_LAMBDA(int column) {
          T sum{};
          for (int row = 0; row < rows; ++row) out(row, column) = sum += in(row, column);
        });
  }
  Kokkos::parallel_for(
      Policy(p.exec, rows, 1, std::min(32, Policy::vector_length_max())),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const int row = team.league_rank();
        Kokkos::parallel_scan(Kokkos::ThreadVectorRange(team, columns),
                              [&](int column, T& sum, bool is_final) {
                                sum += in(row, column);
                                if (is_final) out(row, column) = sum;
                              });
      });
}

struct KokkosTeamSum {
  template <class Member, class T>
  KOKKOS_FUNCTION T operator()(const Member& team, T value) const {
    return team.team_scan(value) + value;
  }
};

template <class View>
auto* end_of(const View& view) {
  return view.data() + view.size();
}

const auto loop_inclusive = InclusiveWorkload("scan.inclusive")
                                .peer("kokkos_loop", "Kokkos::parallel_scan",
                                      [](auto& p) { kokkos_sums<false>(p.exec, p.from, p.to); })
                                .peer<On::cpu>("std", "std::inclusive_scan", [](auto& p) {
                                  std::inclusive_scan(p.from.data(), end_of(p.from), p.to.data());
                                });

const auto loop_exclusive =
    ExclusiveWorkload("scan.exclusive")
        .peer("kokkos_loop", "Kokkos::parallel_scan",
              [](auto& p) { kokkos_sums<true>(p.exec, p.from, p.to); })
        .peer<On::cpu>("std", "std::exclusive_scan", [](auto& p) {
          std::exclusive_scan(p.from.data(), end_of(p.from), p.to.data(), decltype(+p.to(0)){});
        });

const auto loop_by_key =
    ByKeyWorkload("scan.by_key").peer<On::cpu>("loop", "a sequential loop", [](auto& p) {
      const auto* keys = p.keys.data();
      const auto* in = p.in.data();
      auto* out = p.out.data();
      decltype(+*in) sum{};
      for (std::size_t i = 0, size = p.c.size; i < size; ++i) {
        out[i] = sum = i > 0 && keys[i] == keys[i - 1] ? sum + in[i] : in[i];
      }
    });

const auto loop_reduce = ReduceByKeyWorkload("scan.reduce_by_key")
                             .peer<On::cpu>("loop", "a sequential loop", [](auto& p) {
                               const auto* keys = p.keys.data();
                               const auto* in = p.in.data();
                               auto* firsts = p.firsts.data();
                               auto* totals = p.totals.data();
                               for (std::size_t i = 0, size = p.c.size; i < size;) {
                                 const int key = *firsts++ = keys[i];
                                 auto sum = in[i];
                                 while (++i < size && keys[i] == key) sum += in[i];
                                 *totals++ = sum;
                               }
                               p.kept.count = firsts - p.firsts.data();
                             });

const auto loop_unique =
    UniqueWorkload("scan.unique")
        .peer("kokkos_loop", "Kokkos::parallel_scan",
              [](auto& p) {
                p.kept.count = kokkos_select(p.exec, p.c.size, DiffersAt{p.keys.data()},
                                             PlaceAt<int>{p.keys.data(), p.firsts.data()});
              })
        .peer<On::cpu>("std", "std::unique_copy", [](auto& p) {
          p.kept.count =
              std::unique_copy(p.keys.data(), end_of(p.keys), p.firsts.data()) - p.firsts.data();
        });

const auto loop_copy_if =
    CopyIfWorkload("scan.copy_if")
        .peer("kokkos_loop", "Kokkos::parallel_scan",
              [](auto& p) {
                using T = decltype(p.predicate.limit);
                p.kept.count = kokkos_select(p.exec, p.c.size, matches_of(p),
                                             PlaceAt<T>{p.in.data(), p.out.data()});
              })
        .peer<On::cpu>("std", "std::copy_if", [](auto& p) {
          p.kept.count =
              std::copy_if(p.in.data(), end_of(p.in), p.out.data(), p.predicate) - p.out.data();
        });

const auto loop_partition =
    PartitionWorkload("scan.partition")
        .peer("kokkos_loop", "Kokkos::parallel_scan",
              [](auto& p) {
                p.kept.count =
                    kokkos_select(p.exec, p.c.size, matches_of(p),
                                  PlaceAt<int, true>{p.in.data(), p.out.data(), p.rest.data()});
              })
        .peer<On::cpu>("std", "std::partition_copy", [](auto& p) {
          const auto ends = std::partition_copy(p.in.data(), end_of(p.in), p.out.data(),
                                                p.rest.data(), p.predicate);
          p.kept.count = ends.first - p.out.data();
        });

const auto loop_matrix =
    MatrixWorkload("scan.matrix")
        .peer("kokkos_loop", "a warp or thread for each row, a thread for each column",
              [](auto& p) { kokkos_lines(p); });

const auto loop_teams =
    TeamWorkload("scan.team").peer<On::gpu>("kokkos_loop", "team.team_scan(value)", [](auto& p) {
      p.template launch<KokkosTeamSum>("team_scan");
    });

}  // namespace
}  // namespace tilework::bench::scan
