// Finds the devices whose uncorrected memory errors rose.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "answers/finding.hpp"
#include "model/report.hpp"

namespace tilework::bench {

class FleetErrors {
 public:
  void add(const Report& report) { add(report.context, true); }
  void add_baseline(const Report& report) { add(report.context, false); }

  /// Names a rise during a run, and one since the device's first report.
  void judge(Findings& findings) const;

 private:
  struct Count {
    std::string host;
    std::string date;
    std::int64_t errors = -1;
  };
  struct Device {
    std::string name;
    Count first;  // of any report, after its run
    Count last;   // of the reports to judge, before its run
  };

  void add(const Context& context, bool is_judged);

  std::map<std::string, Device> devices_;
  Findings during_runs_;
};

}  // namespace tilework::bench
