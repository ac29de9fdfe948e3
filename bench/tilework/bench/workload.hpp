// Registers a workload and its implementations, for each of its types on each built backend.
#pragma once

#include <tilework/bench/registry.hpp>
#include <tilework/bench/types.hpp>
#include <tilework/hardware/gpu_identity.hpp>
#include <type_traits>

namespace tilework::bench {

/// The backends on which an implementation exists. It is compiled for these alone.
enum class On { all, cpu, serial, openmp, gpu, cuda, hip };

namespace detail {

using tilework::detail::GpuSpace;
using tilework::detail::OpenMpSpace;
using tilework::detail::SerialSpace;

// Of the file that registers a workload, which may be an application's.
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || defined(KOKKOS_ENABLE_DEBUG) || \
    defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
constexpr bool is_debug_build = true;
#else
constexpr bool is_debug_build = false;
#endif

template <class Exec>
constexpr bool includes(On where) {
  if constexpr (std::is_same_v<Exec, tilework::detail::NotBuilt>) {
    return false;
  } else if constexpr (std::is_same_v<Exec, GpuSpace>) {
    using tilework::detail::gpu::is_cuda;
    return where == On::all || where == On::gpu || where == (is_cuda ? On::cuda : On::hip);
  } else {
    const bool is_serial = std::is_same_v<Exec, SerialSpace>;
    return where == On::all || where == On::cpu || where == (is_serial ? On::serial : On::openmp);
  }
}

template <class Exec>
inline constexpr const char* backend_name = includes<Exec>(On::serial)   ? "serial"
                                            : includes<Exec>(On::openmp) ? "openmp"
                                            : includes<Exec>(On::cuda)   ? "cuda"
                                                                         : "hip";

template <class Problem, class Exec>
struct Erased {
  static void* make(const Case& c) { return new Problem{Exec(), c}; }
  static void destroy(void* problem) { delete static_cast<Problem*>(problem); }
  static void reset(void* problem) { static_cast<Problem*>(problem)->reset(); }
  static std::string check(void* problem) { return static_cast<Problem*>(problem)->check(); }
  static std::size_t bytes([[maybe_unused]] void* problem) {
    if constexpr (requires(Problem & p) { p.bytes(); }) {
      return static_cast<Problem*>(problem)->bytes();
    } else {
      return 0;
    }
  }
};

template <class Problem, class Body>
Prepared prepare(void* erased) {
  Problem& problem = *static_cast<Problem*>(erased);
  using Result = decltype(Body{}(problem));
  if constexpr (std::is_void_v<Result>) {
    return {.run = [&problem] { Body{}(problem); }};
  } else if constexpr (std::is_same_v<Result, Prepared>) {
    return Body{}(problem);
  } else {
    return {.run = Body{}(problem)};
  }
}

}  // namespace detail

/// `Problem<Exec, T>` holds the data of one case, which its implementations share in turn.
/// - It is built as `Problem{exec, case}`, by a constructor or as an aggregate.
/// - `void reset()` restores the inputs that a call changes and spoils the outputs.
/// - `std::string check()` holds the result of one call after `reset` against an independent
///   reference, and says what is wrong. An empty string passes.
/// - `std::size_t bytes()` is optional, for bytes that depend on the data.
///
/// An implementation is a lambda without captures that takes the problem. It either is the timed
/// call, or sets one up and returns it, as a closure or as `Prepared`. `call` is its source text,
/// for the report. Other files add implementations under the same name, for any of the types.
template <template <class, class> class Problem, class... Types>
class Workload {
 public:
  explicit Workload(const char* name) : name_(name) {}

  /// Once for each workload. The first type is the default.
  Workload describe(const Description& description) {
    detail::enrol(name_, description);
    (enrol_problem<detail::SerialSpace, Types>(), ...);
    (enrol_problem<detail::OpenMpSpace, Types>(), ...);
    (enrol_problem<detail::GpuSpace, Types>(), ...);
    return *this;
  }

  /// The implementation "tilework" runs unless a suite names others.
  template <On where = On::all, class Body>
  Workload ours(const char* name, const char* call, Body /*body*/) {
    return add<where, Body>(name, call, detail::Origin::ours);
  }

  /// Somebody else's code, on Kokkos' threads, one thread or the GPU.
  template <On where = On::all, class Body>
  Workload peer(const char* name, const char* call, Body /*body*/) {
    return add<where, Body>(name, call, detail::Origin::peer);
  }

  /// A peer that starts threads of its own, as oneTBB and OpenCV do. It runs on the same cores in
  /// a process where OpenMP neither pins nor spins, and should use `Case::threads` threads.
  template <On where = On::cpu, class Body>
  Workload threaded_peer(const char* name, const char* call, Body /*body*/) {
    return add<where, Body>(name, call, detail::Origin::threaded_peer);
  }

 private:
  template <class Exec, class T>
  [[nodiscard]] detail::Instance instance() const {
    return {name_, detail::backend_name<Exec>, detail::type_name<T>(), detail::pixel_channels<T>,
            &typeid(Problem<Exec, T>)};
  }

  template <class Exec, class T>
  void enrol_problem() const {
    if constexpr (detail::includes<Exec>(On::all)) {
      using Erased = detail::Erased<Problem<Exec, T>, Exec>;
      detail::enrol(detail::ProblemEntry{instance<Exec, T>(), sizeof(T), detail::is_debug_build,
                                         Erased::make, Erased::destroy, Erased::reset,
                                         Erased::check, Erased::bytes});
    }
  }

  template <On where, class Body>
  Workload add(const char* name, const char* call, detail::Origin origin) {
    static_assert(std::is_empty_v<Body>, "An implementation is a lambda without captures.");
    const detail::ImplementationEntry entry{{}, name, call, origin, nullptr};
    (enrol_implementation<where, Body, detail::SerialSpace, Types>(entry), ...);
    (enrol_implementation<where, Body, detail::OpenMpSpace, Types>(entry), ...);
    (enrol_implementation<where, Body, detail::GpuSpace, Types>(entry), ...);
    return *this;
  }

  template <On where, class Body, class Exec, class T>
  void enrol_implementation([[maybe_unused]] detail::ImplementationEntry entry) const {
    if constexpr (detail::includes<Exec>(where)) {
      entry.instance = instance<Exec, T>();
      entry.prepare = detail::prepare<Problem<Exec, T>, Body>;
      detail::enrol(entry);
    }
  }

  const char* name_;
};

}  // namespace tilework::bench
