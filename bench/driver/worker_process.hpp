// One launch of a worker, which ends with this object or with the driver.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/protocol.hpp"

namespace tilework::bench {

struct Placement {
  std::vector<int> cpus;                           // empty for the driver's own
  std::map<std::string, std::string> environment;  // an empty value unsets the variable
};

class WorkerProcess {
 public:
  WorkerProcess(const std::string& program, const Placement& placement);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// A worker that dies or hangs gives a reply of the kind crash, memory or timeout. After those,
  /// and after an error, it is no longer usable. `meanwhile` is called ten times a second.
  Reply ask(const Request& request, double timeout_seconds,
            const std::function<void()>& meanwhile = nullptr);
  [[nodiscard]] bool is_usable() const { return usable_; }

 private:
  int kill_and_wait();
  [[nodiscard]] std::string output() const;

  pid_t process_ = -1;
  int socket_ = -1;
  int output_ = -1;  // what it prints
  bool usable_ = true;
};

}  // namespace tilework::bench
