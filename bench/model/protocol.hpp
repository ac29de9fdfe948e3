// The driver asks and a worker answers, one line of JSON each, and only one of them runs at a time.
#pragma once

#include <cstddef>
#include <string>

#include "model/catalogue.hpp"

namespace tilework::bench {

/// A worker started with this argument finds its socket at this descriptor.
inline constexpr const char* serve_argument = "--serve";
inline constexpr int worker_socket = 3;

struct Request {
  enum class Action { catalogue, cost, measure, check };

  Action action = Action::catalogue;
  Case problem;
  std::string backend;
  std::string impl;
  bool validate = false;
  bool own_threads = false;
  double seconds = 0;
  int queue = 1;                  // calls that share one fence
  std::size_t evicted_bytes = 0;  // read before each call, to make the caches cold
};

struct Reply {
  std::string kind;  // empty for success; otherwise as in Omission
  std::string reason;
  Catalogue catalogue;
  std::size_t bytes = 0;
  std::size_t memory = 0;
  std::size_t flops = 0;
  double time = 0;  // nanoseconds
  double empty_launch_time = 0;
  int queue = 1;         // as it was timed; a worker of an earlier release knows none
  double busy_from = 0;  // when the calls began and ended, in `monotonic_seconds`
  double busy_until = 0;
};

/// The same in all processes of a node.
double monotonic_seconds();

/// One end of a socket.
class Channel {
 public:
  enum class Status { received, closed, timed_out };

  explicit Channel(int socket) : socket_(socket) {}

  /// A peer that has gone shows in the next `receive`.
  void send(const Request& request) const;
  void send(const Reply& reply) const;
  Status receive(Request& request) const;
  Status receive(Reply& reply, double timeout_seconds) const;

 private:
  int socket_;
};

}  // namespace tilework::bench
