// Expands the axes of a suite's entry into problems, each with one resolved value for each axis.
#pragma once

#include <map>
#include <string>
#include <tilework/io/image_file.hpp>
#include <vector>

#include "driver/axis_value.hpp"
#include "driver/suite.hpp"
#include "model/catalogue.hpp"

namespace tilework::bench {

struct ResolvedProblem {
  Case values;                               // for the worker, with files by their absolute path
  Axes axes;                                 // for the report, with files as the suite names them
  std::map<std::string, std::string> files;  // from such a name to its path
};

class ProblemExpander {
 public:
  /// Files are relative to the folder of `suite_path`.
  explicit ProblemExpander(const std::string& suite_path);

  /// Throws BadInput for a key that is no axis of the workload, and for a bad value.
  std::vector<ResolvedProblem> expand(const std::string& place, const Entry& entry,
                                      const WorkloadInfo& workload, const Capacity& capacity);

 private:
  struct Picture {
    io::RasterShape shape;
    std::size_t sample_bytes = 0;
  };

  ResolvedProblem resolve(const std::string& place, Axes given, const WorkloadInfo& workload,
                          const Capacity& capacity);
  /// Null unless the case has an image file.
  const Picture* picture_of(const std::string& place, const WorkloadInfo& workload,
                            const Axes& given);
  static TypeInfo type_for(const Picture& picture, const WorkloadInfo& workload);

  std::filesystem::path folder_;
  std::map<std::string, Picture> pictures_;
};

}  // namespace tilework::bench
