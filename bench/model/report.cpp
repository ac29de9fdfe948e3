// Reports as JSON, in a superset of Google Benchmark's format.
#include "model/report.hpp"

#include <algorithm>
#include <cmath>
#include <tilework/io/files.hpp>

#include "model/json_fields.hpp"
#include "model/statistics.hpp"

namespace tilework::bench {

TILEWORK_JSON_FIELDS(Machine, cpu, cores, memory_bytes, llc_bytes, affinity, gpus)
TILEWORK_JSON_FIELDS(Flag, kind, detail)
TILEWORK_JSON_FIELDS(Vitals, device, corrected_errors, uncorrected_errors, new_corrected_errors,
                     new_uncorrected_errors, clock_mhz, memory_clock_mhz, celsius, watts,
                     sustained_clock_mhz)
TILEWORK_JSON_FIELDS(Context, date, resume_date, host_name, complete, measured_seconds, job, rank,
                     ranks, local_rank, local_ranks, machine, build, flags, vitals, inputs)
TILEWORK_JSON_FIELDS(CaseId, name, workload, backend, impl, peer, threads, cache, queue, device)

namespace {

constexpr int report_version = 1;
constexpr std::size_t largest_report_mebibytes = 256;

Json axis_json(const std::string& value) {
  const bool number = value.find_first_not_of("-.0123456789") == std::string::npos &&
                      Json::accept(value) && format_json(parse_json(value)) == value;
  return number ? parse_json(value) : Json(value);
}

Json id_json(const CaseId& id) {
  Json object = id;
  Json& axes = object["axes"] = Json::object();
  for (const auto& [name, value] : id.axes) axes[name] = axis_json(value);
  return object;
}

void read_id(const Json& object, CaseId& id) {
  object.get_to(id);
  if (id.name.empty()) throw BadInput("a case has no name");
  Json axes = Json::object();
  read_field(object, "axes", axes);
  for (const auto& axis : axes.items()) {
    const Json& value = axis.value();
    std::string text = value.is_string() ? value.get<std::string>() : format_json(value);
    // Some tools rewrite every number as a float.
    if (value.is_number() && text.ends_with(".0")) text.resize(text.size() - 2);
    id.axes[axis.key()] = text;
  }
}

std::string row_text(const Row& row) {
  Json object = id_json(row);
  object["call"] = row.call;
  object["run_name"] = row.name;
  object["run_type"] = "iteration";
  object["iterations"] = row.samples.size();
  object["real_time"] = row.time();
  object["cpu_time"] = row.time();
  object["time_unit"] = "ns";
  object["samples"] = row.samples;
  object["copy_samples"] = row.copy_samples;
  object["bytes"] = row.bytes;
  object["bytes_per_second"] = row.bytes_per_second();
  object["fraction_of_copy"] = row.fraction_of_copy();
  if (row.flops > 0) {
    object["flops"] = row.flops;
    object["flops_per_second"] = row.flops_per_second();
  }
  if (row.watts > 0) {
    object["watts"] = row.watts;
    object["joules"] = row.joules();
  }
  object["validated"] = true;
  object["in_cache"] = row.in_cache;
  object["launch_bound"] = row.launch_bound;
  if (!row.met.empty()) object["met"] = row.met;
  if (!row.unmet.empty()) object["unmet"] = row.unmet;
  return format_json(object);
}

bool are_times(const std::vector<double>& samples) {
  return std::all_of(samples.begin(), samples.end(),
                     [](double time) { return std::isfinite(time) && time > 0; });
}

template <class Item, class Format>
void append_list(std::string& text, const std::string& key, const std::vector<Item>& items,
                 Format format) {
  text += ",\n\"" + key + "\": [";
  for (const Item& item : items)
    text.append(&item == items.data() ? "\n  " : ",\n  ") += format(item);
  text += items.empty() ? "]" : "\n]";
}

std::string omission_text(const Omission& omission) {
  Json object = id_json(omission);
  object["kind"] = omission.kind;
  object["reason"] = omission.reason;
  return format_json(object);
}

std::string context_text(const Context& context) {
  Json object = {{"tilework_report", report_version}};
  object.update(context);
  object["num_cpus"] = context.machine.affinity.size();
  object["suite"] = parse_json(context.suite);
  return format_json(object);
}

Context read_context(const Json& document) {
  const auto found = document.find("context");
  if (found == document.end() || !found->contains("tilework_report")) {
    throw BadInput("not a Tilework report: it has no context.tilework_report");
  }
  if (found->at("tilework_report") != report_version) {
    throw BadInput("report format " + format_json(found->at("tilework_report")) +
                   " is unknown; this release reads format 1, and a later release may read more");
  }
  Context context;
  context.complete = true;  // unless it says otherwise
  read_field(document, "context", context);
  if (found->contains("suite")) context.suite = format_json(found->at("suite"));
  return context;
}

}  // namespace

void from_json(const Json& object, Row& row) {
  read_id(object, row);
  read_field(object, "call", row.call);
  read_field(object, "bytes", row.bytes);
  read_field(object, "flops", row.flops);
  read_field(object, "watts", row.watts);
  read_field(object, "samples", row.samples);
  read_field(object, "copy_samples", row.copy_samples);
  read_field(object, "in_cache", row.in_cache);
  read_field(object, "launch_bound", row.launch_bound);
  read_field(object, "met", row.met);
  read_field(object, "unmet", row.unmet);
  if (row.samples.empty() || !are_times(row.samples) || !are_times(row.copy_samples)) {
    refuse(row.name, "samples must be a list of positive times");
  }
  if (!object.value("validated", true)) refuse(row.name, "the row is not validated");
}

void from_json(const Json& object, Omission& omission) {
  read_id(object, omission);
  read_field(object, "kind", omission.kind);
  read_field(object, "reason", omission.reason);
}

double Row::time() const { return median(samples); }
double Row::bytes_per_second() const { return static_cast<double>(bytes) / time() * 1e9; }
double Row::flops_per_second() const { return static_cast<double>(flops) / time() * 1e9; }
double Row::fraction_of_copy() const { return median(copy_samples) / time(); }

std::string problem_name(const std::string& workload, const Axes& axes) {
  std::string name = workload;
  for (const auto& [axis, value] : axes) name.append("/").append(axis).append(":").append(value);
  return name;
}

Report read_report(const std::string& path) {
  const Json document = read_json(path, largest_report_mebibytes);
  Report report;
  report.path = path;
  try {
    report.context = read_context(document);
    if (!document.contains("benchmarks")) throw BadInput("the report has no benchmarks");
    read_field(document, "benchmarks", report.rows);
    read_field(document, "failed", report.failed);
    read_field(document, "skipped", report.skipped);
  } catch (const BadInput& error) {
    refuse(path, error.what());
  }
  return report;
}

void ReportWriter::write(const Report& report, const std::string& path) {
  std::string text = "{\n\"context\": " + context_text(report.context);
  append_list(text, "benchmarks", report.rows, [&](const Row& row) -> const std::string& {
    Formatted& known = rows_[row.name];
    if (known.row != row) known = {row, row_text(row)};
    return known.text;
  });
  append_list(text, "failed", report.failed, omission_text);
  append_list(text, "skipped", report.skipped, omission_text);
  io::replace_file(path, text + "\n}\n");
}

void write_report(const Report& report, const std::string& path) {
  ReportWriter().write(report, path);
}

}  // namespace tilework::bench
