// The scan workloads, and Tilework's calls for them.
#include <tilework/scan.hpp>

#include "problems.hpp"

namespace tilework::bench::scan {
namespace {

/// A key and `value_bytes` for each element, and as much for each run.
Cost cost_of_runs(const Case& c, std::size_t value_bytes) {
  const std::size_t each = sizeof(int) + value_bytes;
  return {.bytes = (c.size + c.size / c.integer("run")) * each, .memory = 2 * c.size * each};
}

const Axis offset_axis = Axis::integer("offset", 0, 0, 1024);
const Axis run_axis = Axis::integer("run", 32, 1, 1 << 30);
const Axis keep_axis = Axis::integer("keep", 50, 0, 100);

struct TeamSum {
  template <class Member, class T>
  KOKKOS_FUNCTION T operator()(const Member& team, T value) const {
    return team_inclusive_scan(team, value).value;
  }
};

const auto inclusive =
    InclusiveWorkload("scan.inclusive")
        .describe({"Running sums, starting `offset` elements past an aligned address",
                   {Axis::count(), offset_axis},
                   cost_of_arrays<2>})
        .ours("tilework", "tilework::inclusive_scan(exec, in, out)",
              [](auto& p) { inclusive_scan(p.exec, p.from, p.to); });

const auto exclusive = ExclusiveWorkload("scan.exclusive")
                           .describe({"Running sums without the own element",
                                      {Axis::count(), offset_axis},
                                      cost_of_arrays<2>})
                           .ours("tilework", "tilework::exclusive_scan(exec, in, out, 0)",
                                 [](auto& p) { exclusive_scan(p.exec, p.from, p.to, 0); });

const auto by_key =
    ByKeyWorkload("scan.by_key")
        .describe({"Running sums within runs of equal i32 keys, whose mean length is `run`",
                   {Axis::count(), run_axis},
                   [](const Case& c) { return Cost{.bytes = 2 * c.array_bytes() + 4 * c.size}; }})
        .ours("tilework", "tilework::inclusive_scan_by_key(exec, keys, in, out)",
              [](auto& p) { inclusive_scan_by_key(p.exec, p.keys, p.in, p.out); });

const auto reduce =
    ReduceByKeyWorkload("scan.reduce_by_key")
        .describe({"The sum of each run of equal i32 keys",
                   {Axis::count(), run_axis},
                   [](const Case& c) { return cost_of_runs(c, c.element_bytes); }})
        .ours(
            "tilework", "tilework::reduce_by_key(exec, keys, in, firsts, totals)",
            [](auto& p) { p.kept.count = reduce_by_key(p.exec, p.keys, p.in, p.firsts, p.totals); })
        .ours<On::gpu>("device_count",
                       "tilework::reduce_by_key(exec, keys, in, firsts, with_total(totals, count))",
                       [](auto& p) {
                         reduce_by_key(p.exec, p.keys, p.in, p.firsts,
                                       with_total(p.totals, p.kept.device_count));
                       });

const auto firsts =
    UniqueWorkload("scan.unique")
        .describe({"The first of each run of equal elements",
                   {Axis::count(), run_axis},
                   [](const Case& c) { return cost_of_runs(c, 0); }})
        .ours("tilework", "tilework::unique(exec, in, out)",
              [](auto& p) { p.kept.count = tilework::unique(p.exec, p.keys, p.firsts); })
        .ours<On::gpu>(
            "device_count", "tilework::unique(exec, in, with_total(out, count))", [](auto& p) {
              tilework::unique(p.exec, p.keys, with_total(p.firsts, p.kept.device_count));
            });

const auto selection =
    CopyIfWorkload("scan.copy_if")
        .describe({"Keeps a random `keep` per cent of the elements",
                   {Axis::count(), keep_axis},
                   [](const Case& c) {
                     return Cost{.bytes = c.array_bytes() * (100 + c.integer("keep")) / 100,
                                 .memory = 2 * c.array_bytes()};
                   }})
        .ours("tilework", "tilework::copy_if(exec, in, out, predicate)",
              [](auto& p) { p.kept.count = tilework::copy_if(p.exec, p.in, p.out, p.predicate); })
        .ours<On::gpu>(
            "device_count", "tilework::copy_if(exec, in, with_total(out, count), predicate)",
            [](auto& p) {
              tilework::copy_if(p.exec, p.in, with_total(p.out, p.kept.device_count), p.predicate);
            });

const auto split =
    PartitionWorkload("scan.partition")
        .describe({"Sends a random `keep` per cent one way and the rest another",
                   {Axis::count(), keep_axis},
                   [](const Case& c) {
                     return Cost{.bytes = 2 * c.array_bytes(), .memory = 3 * c.array_bytes()};
                   }})
        .ours("tilework", "tilework::partition(exec, in, out, rest, predicate)",
              [](auto& p) {
                p.kept.count = tilework::partition(p.exec, p.in, p.out, p.rest, p.predicate);
              })
        .ours<On::gpu>("device_count",
                       "tilework::partition(exec, in, with_total(out, count), rest, predicate)",
                       [](auto& p) {
                         tilework::partition(p.exec, p.in, with_total(p.out, p.kept.device_count),
                                             p.rest, p.predicate);
                       });

const auto matrix =
    MatrixWorkload("scan.matrix")
        .describe({"Running sums along each row or column of a row-major matrix",
                   {Axis::extent(), Axis::choice("along", {"rows", "columns"})},
                   cost_of_arrays<2>})
        .ours("tilework", "tilework::inclusive_scan_2d(exec, along, in, out)", [](auto& p) {
          inclusive_scan_2d(p.exec, p.along_rows ? Along::rows : Along::columns, p.from, p.to);
        });

const auto teams =
    TeamWorkload("scan.team")
        .describe(
            {"Running sums within GPU teams of 256 threads", {Axis::count()}, cost_of_arrays<2>})
        .ours<On::gpu>("tilework", "tilework::team_inclusive_scan(team, value)",
                       [](auto& p) { p.template launch<TeamSum>("tilework::bench::team_scan"); });

}  // namespace
}  // namespace tilework::bench::scan
