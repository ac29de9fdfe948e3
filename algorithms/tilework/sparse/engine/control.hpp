// Where the numbers of an iteration live: on the host, or on a device that runs ahead of it.
//
// A method is written once, against these members of either control:
// - `scalar(&State::member)` is that number in an expression.
// - `run(statements...)` is a kernel that does nothing once the run has ended.
// - `sum<Sums>(terms, statements...)` also sums a tuple of expressions for `State::take`.
// - `move(x, statements...)` acts on the flags `keeps` and `moves`.
// - `look()` waits for the kernels, and returns the state in which they left the run.
#pragma once

#include <tilework/sparse/engine/column.hpp>
#include <tilework/sparse/engine/short_sums.hpp>
#include <tilework/sparse/engine/statements.hpp>

#include <string>
#include <tuple>

namespace tilework::detail::crs {

template <class Exec, class System>
struct ControlBase {
  using Value = typename System::Value;
  using Vector = typename System::Vector;

  Exec exec;
  const char* label;
  System system;

  Vector column(bool is_needed = true) const {
    return unset<Vector>(exec, label, is_needed ? system.size() : 0);
  }

  template <class... Statements>
  auto evaluate(const Statements&... statements) const {
    return vec::evaluate_as(label, exec, statements...);
  }
};

/// For CPUs, whose kernels have ended when they return, and for sums that cross ranks.
template <class Exec, class System, class State>
class HostControl : public ControlBase<Exec, System> {
  using Base = ControlBase<Exec, System>;

 public:
  static constexpr bool runs_ahead = false;

  explicit HostControl(Base base) : Base(std::move(base)) {}

  void restart(const RunState& run_state) { state_ = State{run_state}; }
  RunState look() const { return state_; }

  auto scalar(double State::*member) const {
    return static_cast<typename Base::Value>(state_.*member);
  }
  double* address_of(double State::*member) { return &(state_.*member); }

  template <class... Statements>
  void run(const Statements&... statements) const {
    if (state_.is_running != 0) this->evaluate(statements...);
  }

  template <class Sums, class... Terms, class... Statements>
  void sum(const std::tuple<Terms...>& terms, const Statements&... statements) {
    if (state_.is_running == 0) return;
    sum_each<Sums>(std::index_sequence_for<Terms...>{}, terms, statements...);
  }

  template <class X, class... Statements>
  void move(const X& x, const Statements&... statements) {
    if (state_.keeps != 0) {
      if (kept.size() != x.size()) kept = this->column();
      tilework::copy(this->exec, x, kept);
    }
    if (state_.moves != 0) this->evaluate(statements...);
  }

  typename Base::Vector kept;

 private:
  template <class Sums, std::size_t... Index, class Terms, class... Statements>
  void sum_each(std::index_sequence<Index...>, const Terms& terms,
                const Statements&... statements) {
    const std::tuple own(this->evaluate(statements..., tilework::sum(std::get<Index>(terms))...));
    double sums[] = {std::get<Index>(own)...};
    this->system.sum_across_ranks(sums);
    give_sums(state_, Sums{sums[Index]...});
  }

  State state_{};
};

template <class State>
struct StartRun {
  State* state;
  RunState run_state;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t) const { *state = State{run_state}; }
};

struct CopyRunState {
  const RunState* from;
  RunState* to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::size_t) const { *to = *from; }
};

/// The last thread of a kernel with sums updates the state, and later kernels read it there. So the
/// host can queue many iterations, and those after the end of the run change nothing.
template <class Exec, class System, class State>
class DeviceControl : public ControlBase<Exec, System> {
  using Base = ControlBase<Exec, System>;

 public:
  static constexpr bool runs_ahead = true;

  explicit DeviceControl(Base base) : Base(std::move(base)) {}

  void restart(const RunState& run_state) const {
    for_each_index(this->exec, this->label, 1, StartRun<State>{state(), run_state});
  }

  RunState look() const {
    Call call(this->exec, this->label);
    RunState run_state{};
    for_each_index(this->exec, this->label, 1, CopyRunState{state(), call.returned(run_state)});
    call.finish();
    return run_state;
  }

  auto scalar(double State::*member) const {
    return StoredNumber<typename Base::Value>{{}, address_of(member)};
  }
  double* address_of(double State::*member) const { return &(state()->*member); }

  template <class... Statements>
  void run(const Statements&... statements) const {
    launch(crs::when(&state()->is_running, statements...));
  }

  template <class Sums, class Terms, class... Statements>
  void sum(const Terms& terms, const Statements&... statements) const {
    launch(crs::when(&state()->is_running, statements..., sums<Sums>(terms)));
  }

  template <class X, class... Statements>
  void move(const X& x, const Statements&... statements) const {
    launch(crs::when(&state()->keeps, tilework::assign(kept, x)),
           crs::when(&state()->moves, statements...));
  }

  /// The statement with which `sum` ends.
  template <class Sums, class... Terms>
  SumsFor<Sums, State, Terms...> sums(const std::tuple<Terms...>& terms) const {
    return {state(), terms};
  }

  typename Base::Vector kept = this->column();

 private:
  State* state() const { return state_.data(); }

  template <class... Statements>
  void launch(const Statements&... statements) const {
    Call call(this->exec, this->label);
    vec::NoValue results;
    const auto step = vec::bind_all<0>(call, results, statements...);
    if constexpr (executor_for<Exec> == Executor::gpu && decltype(step)::has_result) {
      if (call.length() <= most_short_rows) return run_short_sums(call, step);
    }
    vec::run_step(call, step);
  }

  Column<State, Exec> state_ = unset<Column<State, Exec>>(this->exec, this->label, 1);
};

template <class Exec, class System, class State>
using Control =
    std::conditional_t<is_cpu<Exec> || System::is_distributed, HostControl<Exec, System, State>,
                       DeviceControl<Exec, System, State>>;

}  // namespace tilework::detail::crs
