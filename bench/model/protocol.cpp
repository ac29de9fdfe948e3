// Messages between driver and worker, as lines of JSON on a socket.
#include "model/protocol.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <chrono>

#include "model/json_fields.hpp"

namespace tilework::bench {

TILEWORK_JSON_FIELDS(Axis, name, kind, fallback, least, most, choices)
TILEWORK_JSON_FIELDS(TypeInfo, name, bytes)
TILEWORK_JSON_FIELDS(ImplementationInfo, name, backend, type, call, peer, own_threads)
TILEWORK_JSON_FIELDS(WorkloadInfo, name, summary, types, axes, implementations)
TILEWORK_JSON_FIELDS(Catalogue, build, debug, backends, workloads, gpus, gpu_cache_bytes, gpu_error)
TILEWORK_JSON_FIELDS(Case::Setting, axis, value)
TILEWORK_JSON_FIELDS(Case, workload, settings, size, width, height, depth, element_bytes, threads)
TILEWORK_JSON_FIELDS(Request, action, problem, backend, impl, validate, own_threads, seconds, queue,
                     evicted_bytes)
TILEWORK_JSON_FIELDS(Reply, kind, reason, catalogue, bytes, memory, flops, time, empty_launch_time,
                     queue, busy_from, busy_until)

namespace {

void send_line(int socket, const Json& message) {
  const std::string line = format_json(message) + '\n';
  for (std::size_t done = 0; done < line.size();) {
    const ssize_t sent = ::send(socket, line.data() + done, line.size() - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) done += sent;
  }
}

template <class Message>
Channel::Status receive_line(int socket, Message& message, int timeout_milliseconds) {
  std::string line;
  std::array<char, 4096> block{};
  while (!line.ends_with('\n')) {
    pollfd readable{socket, POLLIN, 0};
    const int ready = poll(&readable, 1, timeout_milliseconds);
    if (ready == 0) return Channel::Status::timed_out;
    const ssize_t received = ready < 0 ? -1 : recv(socket, block.data(), block.size(), 0);
    if (received < 0 && errno == EINTR) continue;
    if (received <= 0) return Channel::Status::closed;
    line.append(block.data(), received);
  }
  parse_json(line).get_to(message);
  return Channel::Status::received;
}

}  // namespace

double monotonic_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Channel::send(const Request& request) const { send_line(socket_, request); }
void Channel::send(const Reply& reply) const { send_line(socket_, reply); }

Channel::Status Channel::receive(Request& request) const {
  constexpr int for_ever = -1;
  return receive_line(socket_, request, for_ever);
}

Channel::Status Channel::receive(Reply& reply, double timeout_seconds) const {
  return receive_line(socket_, reply, static_cast<int>(timeout_seconds * 1000));
}

}  // namespace tilework::bench
