// Starts a worker, talks to it, and says how it died.
#include "driver/worker_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <system_error>
#include <tilework/io/allowance.hpp>

#include "model/text.hpp"

namespace tilework::bench {
namespace {

[[noreturn]] void become_worker(const std::string& program, const Placement& placement, int socket,
                                int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int ignored_by_driver : {SIGPIPE, SIGXFSZ}) std::signal(ignored_by_driver, SIG_DFL);
  // When memory runs out, the kernel should take the worker and leave the driver.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  if (!placement.cpus.empty()) io::detail::set_affinity(0, placement.cpus);
  for (const auto& [name, value] : placement.environment) {
    value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
  }
  const int kept_socket = fcntl(socket, F_DUPFD_CLOEXEC, worker_socket + 1);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(kept_socket, worker_socket);
  execl(program.c_str(), program.c_str(), serve_argument, nullptr);
  std::cerr << std::strerror(errno);
  _exit(127);
}

Reply describe_death(int status) {
  Reply reply;
  reply.kind = "crash";
  if (!WIFSIGNALED(status)) {
    reply.reason = "the worker exited with status " + std::to_string(WEXITSTATUS(status));
  } else if (WTERMSIG(status) == SIGKILL) {
    reply.kind = "memory";
    reply.reason = "the worker was killed, most likely for want of memory";
  } else {
    reply.reason = std::string("the worker died: ") + strsignal(WTERMSIG(status));
  }
  return reply;
}

bool was_stopped_from_outside(int status) {
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
}

}  // namespace

WorkerProcess::WorkerProcess(const std::string& program, const Placement& placement)
    : output_(memfd_create("worker", MFD_CLOEXEC)) {
  std::array<int, 2> ends{};
  if (output_ >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) {
    process_ = fork();
  }
  if (process_ < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (process_ == 0) become_worker(program, placement, ends[1], output_);
  close(ends[1]);
  socket_ = ends[0];
}

WorkerProcess::~WorkerProcess() {
  if (usable_) {
    // It finalizes Kokkos, so that tools write their results, and its exit closes the socket.
    constexpr double patience_seconds = 30;
    Reply none;
    shutdown(socket_, SHUT_WR);
    Channel(socket_).receive(none, patience_seconds);
    kill_and_wait();
    std::cerr << output();
  }
  close(socket_);
  close(output_);
}

Reply WorkerProcess::ask(const Request& request, double timeout_seconds,
                         const std::function<void()>& meanwhile) {
  const Channel channel(socket_);
  Reply reply;
  channel.send(request);
  const double deadline = monotonic_seconds() + timeout_seconds;
  constexpr int pause_milliseconds = 100;
  pollfd readable{socket_, POLLIN, 0};
  while (meanwhile && monotonic_seconds() < deadline &&
         poll(&readable, 1, pause_milliseconds) == 0) {
    meanwhile();
  }
  const Channel::Status outcome =
      channel.receive(reply, std::max(deadline - monotonic_seconds(), 0.0));
  // An error may have left a GPU unusable for this process.
  if (outcome == Channel::Status::received && reply.kind != "error" && reply.kind != "memory") {
    return reply;
  }
  const int status = kill_and_wait();
  if (outcome == Channel::Status::timed_out) {
    reply.kind = "timeout";
    reply.reason = "no answer within " + three_digits(timeout_seconds) + " s";
  } else if (outcome == Channel::Status::closed) {
    // If the whole job is being killed, the driver's signal follows, and the case is not at fault.
    if (was_stopped_from_outside(status)) sleep(1);
    reply = describe_death(status);
  }
  constexpr std::size_t longest_quote = 500;
  std::string said = output();
  said.erase(said.find_last_not_of(" \n") + 1);
  said.erase(0, said.size() - std::min(said.size(), longest_quote));
  if (!said.empty()) reply.reason += "; it printed: " + printable(said);
  return reply;
}

int WorkerProcess::kill_and_wait() {
  usable_ = false;
  int status = 0;
  kill(process_, SIGKILL);  // One that is already exiting keeps its own status.
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

std::string WorkerProcess::output() const {
  constexpr off_t most = 1 << 20;
  const off_t end = lseek(output_, 0, SEEK_END);
  std::string text(std::min(end, most), '\0');
  const ssize_t read = pread(output_, text.data(), text.size(), end - std::ssize(text));
  text.resize(std::max<ssize_t>(read, 0));
  return text;
}

}  // namespace tilework::bench
