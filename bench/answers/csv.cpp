// Fills the columns of the CSV form.
#include "answers/csv.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "answers/hardware.hpp"
#include "answers/remarks.hpp"
#include "answers/results.hpp"
#include "model/text.hpp"

namespace tilework::bench {
namespace {

void write_identity(std::ostream& csv, const Context& context, const CaseId& id) {
  for (const auto& text :
       {id.name, id.workload, axis_or_empty(id.axes, "type"), axis_or_empty(id.axes, "size"),
        axes_text(other_axes(id.axes)), id.backend, id.impl, id.cache, context.host_name,
        hardware_of(id, context.machine), id.device, build_text(context.build), context.date}) {
    csv << csv_text(text) << ",";
  }
  csv << context.rank << "," << id.threads << "," << id.peer << "," << context.complete << ",";
}

}  // namespace

std::string csv_header() {
  return "name,workload,type,size,axes,backend,impl,cache,host,hardware,device,build,date,"
         "rank,threads,peer,complete,status,reason,"
         "samples,time_ns,min_ns,max_ns,bytes,bytes_per_second,fraction_of_copy,in_cache,"
         "launch_bound,flops_per_second,joules,queue\r\n";
}

std::string csv_lines(const Report& report) {
  std::ostringstream csv;
  csv << std::setprecision(10);
  for (const Row& row : report.rows) {
    write_identity(csv, report.context, row);
    const auto [least, most] = std::minmax_element(row.samples.begin(), row.samples.end());
    csv << (row.unmet.empty() ? "ok," : "unmet,") << csv_text(row.unmet) << ","
        << row.samples.size() << "," << row.time() << "," << *least << "," << *most << ","
        << row.bytes << "," << row.bytes_per_second() << "," << row.fraction_of_copy() << ","
        << row.in_cache << "," << row.launch_bound << "," << row.flops_per_second() << ","
        << row.joules() << "," << row.queue << "\r\n";
  }
  const auto write_omissions = [&](const std::vector<Omission>& omissions, const char* status) {
    for (const Omission& omission : omissions) {
      write_identity(csv, report.context, omission);
      csv << status << "," << csv_text(reason_text(omission)) << ",,,,,,,,,,,," << omission.queue
          << "\r\n";
    }
  };
  write_omissions(report.failed, "failed");
  write_omissions(report.skipped, "skipped");
  return csv.str();
}

}  // namespace tilework::bench
