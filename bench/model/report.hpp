// What a run measured and where, as plain data, and its reading and writing as JSON.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tilework::bench {

struct Gpu {
  std::string name;
  std::string uuid;
  std::string driver;
  std::uint64_t memory_bytes = 0;

  bool operator==(const Gpu&) const = default;
};

struct Machine {
  std::string cpu;                 // model name
  int cores = 0;                   // physical cores of the node
  std::uint64_t memory_bytes = 0;  // of the node
  std::uint64_t llc_bytes = 0;
  std::vector<int> affinity;  // the CPUs that this rank may run on
  std::vector<Gpu> gpus;      // all that this rank can see; its rows say which it used
};

struct Build {
  std::string version;
  std::string commit;
  std::string compiler;
  std::string flags;
  std::string type;  // CMake's build type
  std::string cpu_arch;
  std::string kokkos;
  std::string fingerprint;  // of the worker's executable

  bool operator==(const Build&) const = default;
};

/// Something that spoils the numbers of a report.
struct Flag {
  std::string kind;    // such as debug_build; docs/harness.md has them all
  std::string detail;  // a sentence for people

  bool operator==(const Flag&) const = default;
};

inline constexpr const char* host_device = "host";

/// What a GPU's driver, or the kernel of the host, said during a run.
struct Vitals {
  std::string device;  // a GPU's UUID, or `host_device`
  // Of the memory, at the last reading; -1 where nobody counts them.
  std::int64_t corrected_errors = -1;
  std::int64_t uncorrected_errors = -1;
  std::int64_t new_corrected_errors = 0;
  std::int64_t new_uncorrected_errors = 0;
  // The highest readings; 0 where there is none.
  double clock_mhz = 0;
  double memory_clock_mhz = 0;
  double celsius = 0;
  double watts = 0;
  double sustained_clock_mhz = 0;  // the lowest during a long sample

  bool operator==(const Vitals&) const = default;
};

struct Context {
  std::string date;
  std::string resume_date;  // of the last --resume, if there was one
  std::string host_name;
  bool complete = false;
  double measured_seconds = 0;  // over all resumes, without the wait for other ranks
  std::string job;              // the same on all ranks of one launch; empty outside a launcher
  int rank = 0;
  int ranks = 1;
  int local_rank = 0;  // among the ranks of this node
  int local_ranks = 1;
  Machine machine;
  Build build;
  std::vector<Flag> flags;
  std::vector<Vitals> vitals;
  std::map<std::string, std::string> inputs;  // the fingerprint of each file that the suite names
  std::string suite = "{}";                   // the resolved suite, as JSON

  [[nodiscard]] const std::string& launch_date() const {
    return resume_date.empty() ? date : resume_date;
  }
};

/// Resolved values by axis: a size is a count ("16777216") or an extent ("1920x1080").
using Axes = std::map<std::string, std::string>;

inline bool is_gpu_backend(const std::string& backend) {
  return backend == "cuda" || backend == "hip";
}

/// Users may say "gpu" for whichever is built.
inline bool means_backend(const std::string& name, const std::string& backend) {
  return name == backend || (name == "gpu" && is_gpu_backend(backend));
}

/// One implementation of one problem on one backend.
struct CaseId {
  std::string name;  // unique in a report, and the same from run to run
  std::string workload;
  Axes axes;
  std::string backend;  // serial, openmp, cuda, hip
  std::string impl;
  bool peer = false;  // somebody else's implementation
  int threads = 1;
  std::string cache = "warm";  // or cold
  int queue = 1;               // calls that share one fence
  std::string device;          // UUID of the GPU; empty on CPUs

  bool operator==(const CaseId&) const = default;
};

/// A case whose result was right, and its times. All times are nanoseconds for one call.
struct Row : CaseId {
  std::string call;  // what was timed, as source text
  std::uint64_t bytes = 0;
  std::uint64_t flops = 0;
  double watts = 0;                  // the mean over its long samples, where the GPU's driver says
  std::vector<double> samples;       // one per process launch; never empty, all positive
  std::vector<double> copy_samples;  // of the fastest copy that moves as many bytes
  bool in_cache = false;
  bool launch_bound = false;
  std::string met;    // the suite's expectations that this row meets, if any
  std::string unmet;  // and those that it misses

  [[nodiscard]] double time() const;  // the median sample
  [[nodiscard]] double bytes_per_second() const;
  [[nodiscard]] double flops_per_second() const;
  [[nodiscard]] double joules() const { return watts * time() / 1e9; }
  [[nodiscard]] double fraction_of_copy() const;  // 0 without a measured copy
  bool operator==(const Row&) const = default;
};

/// A case that has no row.
struct Omission : CaseId {
  // Failed: wrong, crash, timeout, memory, error, not_run. Skipped: wrong, not_applicable.
  std::string kind;
  std::string reason;
};

struct Report {
  std::string path;  // where it was read from; not stored
  Context context;
  std::vector<Row> rows;
  std::vector<Omission> failed;
  std::vector<Omission> skipped;
};

/// "scan.inclusive/size:1024/type:i32": what the implementations and backends of a case share.
std::string problem_name(const std::string& workload, const Axes& axes);

/// Throws BadInput, naming the file and the cause, unless it holds a report.
Report read_report(const std::string& path);

/// Replaces the file atomically.
void write_report(const Report& report, const std::string& path);

/// Writes a growing report again and again, and formats only the rows that have changed.
class ReportWriter {
 public:
  void write(const Report& report, const std::string& path);

 private:
  struct Formatted {
    Row row;
    std::string text;
  };
  std::map<std::string, Formatted> rows_;
};

}  // namespace tilework::bench
