// A worker: answers the driver's requests about the workloads that are linked into it.
#include <iostream>
#include <map>
#include <memory>
#include <string_view>

#include "model/errors.hpp"
#include "model/protocol.hpp"
#include "worker/backend.hpp"
#include "worker/copy_limit.hpp"
#include "worker/registry.hpp"
#include "worker/timing.hpp"

namespace tilework::bench {
namespace {

Reply failure(const std::string& kind, const std::string& reason) {
  Reply reply;
  reply.kind = kind;
  reply.reason = reason;
  return reply;
}

/// Keeps the data of one problem, so that its implementations need it made only once.
class Session {
 public:
  Reply answer(const Request& request) try {
    if (request.action == Request::Action::measure || request.action == Request::Action::check) {
      return run_case(request);
    }
    Reply reply;
    if (request.action == Request::Action::cost) {
      const Cost cost = cost_of(request.problem);
      reply.bytes = cost.bytes;
      reply.memory = cost.memory;
      reply.flops = cost.flops;
    } else {
      reply.catalogue = registered_workloads();
      find_gpus(reply.catalogue);
    }
    return reply;
  } catch (const WrongResult& error) {
    problem_name_.clear();  // It may have damaged the inputs.
    return failure("wrong", error.what());
  } catch (const NotApplicable& error) {
    return failure("not_applicable", error.what());
  } catch (const std::exception& error) {
    // Kokkos reports a failed allocation as a std::runtime_error.
    const bool is_memory =
        dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
        std::string(error.what()).find("failed to allocate") != std::string::npos;
    return failure(is_memory ? "memory" : "error", error.what());
  }

 private:
  /// Returns whether it had to make the data.
  bool hold_problem(const Case& c, const detail::ProblemEntry& entry) {
    std::string name = c.workload;
    for (const Case::Setting& setting : c.settings) name += "/" + setting.value;
    if (problem_ && name == problem_name_) return false;
    problem_.reset();
    problem_ = {entry.make(c), entry.destroy};
    problem_name_ = name;
    return true;
  }

  Reply run_case(const Request& request) {
    const Case& c = request.problem;
    const Backend backend = start_backend(request.backend);
    const detail::ProblemEntry& entry = problem_entry(c, request.backend);
    const bool is_data_new = hold_problem(c, entry);
    void* problem = problem_.get();
    const Prepared prepared =
        implementation_entry(c, request.backend, request.impl).prepare(problem);
    const auto prepare = [&] {
      if (prepared.before) prepared.before();
      if (request.evicted_bytes > 0) backend.evict(request.evicted_bytes);
      if (prepared.before || request.evicted_bytes > 0) backend.fence();
    };
    if (request.queue > 1 && prepared.before) {
      throw NotApplicable("each call needs a set-up, so calls cannot be queued");
    }
    const auto queued = [&](const std::function<void()>& call, int length) {
      return [&call, length, &backend] {
        for (int i = 0; i < length; ++i) call();
        backend.fence();
      };
    };
    const TimedCall timed{prepare, queued(prepared.run, request.queue), is_data_new};
    const auto call_afresh = [&] {
      entry.reset(problem);
      backend.fence();
      return time_first_call({prepare, queued(prepared.run, 1)});
    };

    Reply reply;
    reply.time = call_afresh();
    if (request.action == Request::Action::measure) {
      reply.busy_from = monotonic_seconds();
      reply.time = request.own_threads ? time_threaded_call(timed, request.seconds)
                                       : time_call(timed, request.seconds);
      reply.time /= request.queue;
      reply.busy_until = monotonic_seconds();
      // After the timing, which also catches code that is right only at first, or while cool.
      if (request.validate) call_afresh();
    }
    if (request.validate) {
      const std::string wrong = prepared.check ? prepared.check() : entry.check(problem);
      if (!wrong.empty()) throw WrongResult(wrong);
    }
    reply.bytes = entry.bytes(problem);
    double& empty_launch_time = empty_launch_times_[request.queue];
    if (empty_launch_time == 0) {
      const std::function<void()> launch_nothing = backend.launch_nothing;
      empty_launch_time =
          time_call({[] {}, queued(launch_nothing, request.queue)}, 1e-3) / request.queue;
    }
    reply.empty_launch_time = empty_launch_time;
    reply.queue = request.queue;
    return reply;
  }

  std::unique_ptr<void, void (*)(void*)> problem_{nullptr, nullptr};
  std::string problem_name_;
  std::map<int, double> empty_launch_times_;  // by the length of the queue
};

void serve() {
  const Channel driver(worker_socket);
  Session session;
  for (Request request; driver.receive(request) == Channel::Status::received;) {
    driver.send(session.answer(request));
  }
}

}  // namespace
}  // namespace tilework::bench

int main(int argc, char** argv) {
  using namespace tilework::bench;
  if (argc != 2 || std::string_view(argv[1]) != serve_argument) {
    std::cerr << "This program holds workloads for tilework-bench. Use it as in\n"
              << "  tilework-bench list --worker " << argv[0] << "\n"
              << "  tilework-bench run SUITE --worker " << argv[0] << "\n";
    return exit_bad_input;
  }
  enrol_copy_limit();
  serve();
  stop_backends();
}
