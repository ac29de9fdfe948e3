// tilework-bench list: the backends, and the workloads with their axes and implementations.
#include <algorithm>
#include <ostream>

#include "driver/commands.hpp"
#include "driver/installation.hpp"
#include "driver/spelling.hpp"
#include "model/errors.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

void append_new(std::vector<std::string>& names, const std::string& name) {
  if (!contains(names, name)) names.push_back(name);
}

std::string axis_text(const Axis& axis) {
  using Kind = Axis::Kind;
  if (axis.kind == Kind::choice) return join(axis.choices, ", ");
  if (axis.kind == Kind::image) return "none, or an image file";
  if (axis.kind == Kind::file) return "none, or a file";
  if (axis.kind == Kind::count) return axis.fallback + ", or any count or bytes";
  if (axis.kind == Kind::extent) return axis.fallback + ", or any WIDTHxHEIGHT";
  if (axis.kind == Kind::volume) return axis.fallback + ", or any WIDTHxHEIGHTxDEPTH";
  return axis.fallback + ", or " + number_text(axis.least) + " to " + number_text(axis.most);
}

void print_line(std::ostream& out, std::string key, const std::string& text) {
  constexpr std::size_t key_width = 10;
  key.resize(std::max(key.size(), key_width), ' ');
  out << "  " << key << ' ' << text << '\n';
}

/// Each name once, with the backends and types that it is limited to.
void print_implementations(std::ostream& out, const WorkloadInfo& workload, bool peers,
                           std::size_t backend_count, bool with_calls) {
  std::vector<std::string> names;
  for (const ImplementationInfo& impl : workload.implementations) {
    if (impl.peer == peers) append_new(names, impl.name);
  }
  for (std::string& name : names) {
    std::vector<std::string> backends;
    std::vector<std::string> types;
    std::vector<std::string> calls;
    for (const ImplementationInfo& impl : workload.implementations) {
      if (impl.name != name) continue;
      append_new(backends, impl.backend);
      append_new(types, impl.type);
      append_new(calls, impl.call);
    }
    const std::string limits = join({backends.size() < backend_count ? join(backends, " ") : "",
                                     types.size() < workload.types.size() ? join(types, " ") : ""},
                                    "; ");
    if (!limits.empty()) name += " (" + limits + ")";
    if (with_calls) print_line(out, peers ? "peer" : "impl", name + ": " + join(calls, " | "));
  }
  if (!with_calls && !names.empty()) print_line(out, peers ? "peers" : "impl", join(names, ", "));
}

void print_workload(std::ostream& out, const WorkloadInfo& workload, std::size_t backend_count,
                    bool with_calls) {
  out << '\n' << workload.name << ": " << workload.summary << '\n';
  print_line(out, "type", join(workload.type_names(), ", "));
  for (const Axis& axis : workload.axes) print_line(out, axis.name, axis_text(axis));
  print_implementations(out, workload, false, backend_count, with_calls);
  print_implementations(out, workload, true, backend_count, with_calls);
}

}  // namespace

int list_command(const ListOptions& options, std::ostream& out) {
  const std::string program = find_worker(options.worker);
  WorkerProcess worker(program, {});
  const Catalogue catalogue = read_catalogue(worker, program);
  std::vector<std::string> names;
  std::vector<const WorkloadInfo*> shown;
  for (const WorkloadInfo& workload : catalogue.workloads) {
    names.push_back(workload.name);
    if (workload.name.starts_with(options.prefix)) shown.push_back(&workload);
  }
  if (shown.empty()) require_known("list", "workload", options.prefix, names);

  out << "backends: " << join(catalogue.backends, ", ") << " (Kokkos " << catalogue.build.kokkos
      << ")\n";
  for (const Gpu& gpu : catalogue.gpus) out << "GPU: " << gpu.name << ", " << gpu.uuid << '\n';
  if (!catalogue.gpu_error.empty()) out << "no GPU: " << catalogue.gpu_error << '\n';
  out << "The first value of an axis is its default.\n";
  for (const WorkloadInfo* workload : shown) {
    print_workload(out, *workload, catalogue.backends.size(), !options.prefix.empty());
  }
  return exit_fine;
}

}  // namespace tilework::bench
