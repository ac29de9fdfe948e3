// The type-erased form in which workloads reach the worker.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <tilework/bench/case.hpp>
#include <typeinfo>

namespace tilework::bench {

/// An implementation that is ready to be timed. Its scratch and handles live in the closures.
struct Prepared {
  std::function<void()> run = nullptr;
  /// Runs before every call of `run`, outside the timing.
  std::function<void()> before = nullptr;
  /// Replaces the problem's own check, for a result that is defined or kept differently.
  std::function<std::string()> check = nullptr;
};

namespace detail {

/// Which instance of a workload's class template an entry is about.
struct Instance {
  const char* workload;
  const char* backend;
  const char* type;
  int channels;  // 0 unless the type is a Pixel
  const std::type_info* problem;
};

struct ProblemEntry {
  Instance instance;
  std::size_t element_bytes;
  bool debug;
  void* (*make)(const Case&);
  void (*destroy)(void*);
  void (*reset)(void*);
  std::string (*check)(void*);
  std::size_t (*bytes)(void*);  // 0 leaves them to the description
};

enum class Origin { ours, peer, threaded_peer };

struct ImplementationEntry {
  Instance instance;
  const char* name;
  const char* call;
  Origin origin;
  Prepared (*prepare)(void*);
};

/// How the program was built. CMake's tilework_add_worker writes one.
struct BuildEntry {
  const char* commit;
  const char* compiler;
  const char* flags;
  const char* type;
};

void enrol(const BuildEntry& entry);
void enrol(const char* workload, const Description& description);
void enrol(const ProblemEntry& entry);
void enrol(const ImplementationEntry& entry);

}  // namespace detail
}  // namespace tilework::bench
