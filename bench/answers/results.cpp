// Files the rows of reports under their problems and platforms, and names both.
#include "answers/results.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "answers/hardware.hpp"
#include "answers/intervals.hpp"
#include "model/statistics.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

std::string size_text(const std::string& size) {
  std::uint64_t count = 0;
  const char* end = size.data() + size.size();
  const bool is_count = std::from_chars(size.data(), end, count).ptr == end;
  return is_count && count >= 1024 && std::has_single_bit(count)
             ? "2^" + std::to_string(std::countr_zero(count))
             : size;
}

// Sorting these as versions brings a type's sizes together, in rising order.
std::string sorting_key(const std::string& workload, const Axes& axes) {
  return workload + "\n" + problem_name("", other_axes(axes)) + "\n" + axis_or_empty(axes, "type") +
         "\n" + axis_or_empty(axes, "size");
}

double median_of(const std::vector<Measurement>& measurements, double Measurement::*field) {
  std::vector<double> values;
  values.reserve(measurements.size());
  for (const auto& measurement : measurements) values.push_back(measurement.*field);
  return median(std::move(values));
}

// A slow host is slow for ours and the peer alike, so what differs between reports is no noise.
std::vector<double> relative_samples(const Cell& cell) {
  std::vector<double> all;
  for (const Measurement& measurement : cell.measurements) {
    for (const double sample : measurement.samples) all.push_back(sample / measurement.time);
  }
  return all;
}

bool is_within_noise(const Cell& own, const Cell& peer) {
  constexpr double least_margin = 0.03;  // A warm-up ends when times agree this well.
  constexpr double margin_of_few_samples = 0.25;
  const auto shows_noise = [](const Cell& cell) {
    return cell.measurements.front().samples.size() >= least_samples;
  };
  const double margin = shows_noise(own) && shows_noise(peer)
                            ? ratio_margin(relative_samples(own), relative_samples(peer))
                            : margin_of_few_samples;
  return std::abs(std::log(peer.time() / own.time())) <= std::max(margin, least_margin);
}

void list_implementations(Section& section, const std::set<std::string>& ours) {
  std::set<std::tuple<bool, bool, std::string>> sorted;
  for (const Problem* problem : section.problems) {
    for (const auto& impl : problem->implementations) {
      sorted.emplace(!ours.contains(impl), impl != "tilework", impl);
    }
  }
  for (const auto& entry : sorted) section.implementations.push_back(std::get<2>(entry));
}

}  // namespace

double Cell::time() const { return median_of(measurements, &Measurement::time); }

double Cell::fraction_of_copy() const {
  return median_of(measurements, &Measurement::fraction_of_copy);
}

double Cell::rate() const { return median_of(measurements, &Measurement::rate); }

std::string Cell::rate_text(const char* byte_unit) const {
  return three_digits(rate() / 1e9) + (counts_flops ? " GFLOP/s" : byte_unit);
}

std::vector<double> Cell::samples() const {
  std::vector<double> all;
  for (const Measurement& one : measurements) {
    all.insert(all.end(), one.samples.begin(), one.samples.end());
  }
  return all;
}

const Cell* Problem::find(const Platform& platform, const std::string& impl) const {
  const auto column = cells.find(platform);
  if (column == cells.end()) return nullptr;
  const auto cell = column->second.find(impl);
  return cell == column->second.end() ? nullptr : &cell->second;
}

std::string axis_or_empty(const Axes& axes, const char* axis) {
  return axes.contains(axis) ? axes.at(axis) : "";
}

Axes type_and_size(const Axes& axes) {
  return {{"type", axis_or_empty(axes, "type")}, {"size", axis_or_empty(axes, "size")}};
}

Axes other_axes(Axes axes) {
  axes.erase("type");
  axes.erase("size");
  return axes;
}

std::string axes_text(const Axes& axes) {
  std::vector<std::string> parts{axis_or_empty(axes, "type"),
                                 size_text(axis_or_empty(axes, "size"))};
  for (const auto& [axis, value] : other_axes(axes)) parts.push_back(join({axis, value}, "="));
  return join(parts, " ");
}

std::string Section::title() const { return join({workload, axes_text(common)}, " "); }

std::string Section::label(const Problem& problem) const {
  Axes own = problem.axes;
  for (const auto& [axis, value] : common) own.erase(axis);
  return axes_text(own);
}

void Results::add(const Report& report) {
  const Context& context = report.context;
  const auto build = static_cast<std::size_t>(
      std::find(builds.begin(), builds.end(), context.build) - builds.begin());
  if (build == builds.size()) builds.push_back(context.build);
  if (!context.date.empty()) dates.insert(context.date);
  remarks.add(report);

  const auto cell_of = [&](const CaseId& id, std::uint64_t bytes) -> Cell& {
    const int order = on_gpu(id) ? 2 : id.backend == "serial" ? 0 : 1;
    const Platform platform{order, id.backend, hardware_of(id, context.machine), cpu_threads(id),
                            build};
    platforms[platform].insert(context.host_name);
    builds_of[id.backend][platform.hardware].insert(build);
    (id.peer ? peers : ours).insert(id.impl);
    Axes axes = id.axes;
    if (id.cache != "warm") axes["cache"] = id.cache;
    if (id.queue > 1) axes["queue"] = std::to_string(id.queue);
    Problem& problem = problems[sorting_key(id.workload, axes)];
    problem.workload = id.workload;
    problem.axes = std::move(axes);
    problem.bytes = std::max(problem.bytes, static_cast<double>(bytes));
    problem.implementations.insert(id.impl);
    return problem.cells[platform][id.impl];
  };
  for (const Row& row : report.rows) {
    Cell& cell = cell_of(row, row.bytes);
    cell.measurements.push_back(
        {context.host_name, row.device, context.date, row.time(), row.fraction_of_copy(),
         row.flops > 0 ? row.flops_per_second() : row.bytes_per_second(), row.samples});
    cell.misses_expectation |= !row.unmet.empty();
    cell.counts_flops = row.flops > 0;
    cell.call = row.call;
    cell.in_cache |= row.in_cache;
    cell.launch_bound |= row.launch_bound;
  }
  for (const Omission& failure : report.failed) cell_of(failure, 0).failed = true;
  for (const Omission& skip : report.skipped) {
    if (skip.kind != "not_applicable") cell_of(skip, 0).failed = true;
  }
}

std::vector<Section> Results::sections() const {
  std::vector<const std::pair<const std::string, Problem>*> sorted;
  for (const auto& entry : problems) sorted.push_back(&entry);
  std::sort(sorted.begin(), sorted.end(),
            [](auto* a, auto* b) { return strverscmp(a->first.c_str(), b->first.c_str()) < 0; });

  std::vector<Section> result;
  for (const auto* entry : sorted) {
    const Problem& problem = entry->second;
    if (result.empty() || result.back().workload != problem.workload) {
      result.push_back({problem.workload, other_axes(problem.axes), {}, {}});
    }
    std::erase_if(result.back().common, [&](const auto& axis) {
      const auto own = problem.axes.find(axis.first);
      return own == problem.axes.end() || *own != axis;
    });
    result.back().problems.push_back(&problem);
  }
  for (Section& section : result) list_implementations(section, ours);
  return result;
}

Section Results::whole() const {
  Section all{"all workloads", {}, {}, {}};
  for (const auto& [key, problem] : problems) all.problems.push_back(&problem);
  list_implementations(all, ours);
  return all;
}

std::string Results::short_name(const Platform& platform) const {
  const bool build_varies = builds_of.at(platform.backend).at(platform.hardware).size() > 1;
  const bool threaded = platform.backend != "serial" && platform.threads > 0;
  return join({platform.backend, threaded ? counted(platform.threads, "thread") : "",
               build_varies ? "build " + std::to_string(platform.build + 1) : ""},
              ", ");
}

std::string Results::telling_hardware(const Platform& platform) const {
  return builds_of.at(platform.backend).size() > 1 ? platform.hardware : "";
}

std::string Results::name(const Platform& platform) const {
  return join({short_name(platform), telling_hardware(platform)}, ", ");
}

std::optional<Results::Lead> Results::lead(const Problem& problem, const Platform& platform,
                                           const std::string& impl) const {
  const Cell* own = problem.find(platform, impl);
  if (own == nullptr || !own->timed() || !ours.contains(impl)) return {};
  std::optional<Lead> closest;
  for (const auto& [name, cell] : problem.cells.at(platform)) {
    if (name == impl || !peers.contains(name) || !cell.timed()) continue;
    const double ratio = cell.time() / own->time();
    if (!closest || ratio < closest->ratio) closest = {name, ratio};
  }
  if (closest) closest->is_tie = is_within_noise(*own, *problem.find(platform, closest->peer));
  return closest;
}

std::string Results::Lead::text(const std::string& times_sign) const {
  return is_tie ? "(" + ratio_text(ratio) + ")" : ratio_text(ratio) + times_sign;
}

}  // namespace tilework::bench
