// Binds the operands of a scan, hands its job to an executor, and its total to the caller.
#pragma once

#include <tilework/operands/arithmetic.hpp>
#include <tilework/scan/engine/cpu/executor.hpp>
#include <tilework/scan/engine/cpu/reduce.hpp>
#include <tilework/scan/engine/gpu/executor.hpp>
#include <tilework/scan/engine/plain_executor.hpp>
#include <tilework/scan/total.hpp>

#include <limits>

namespace tilework::detail::scan {

/// The node of an input whose elements go into `Out`, an array, or nowhere if that is void.
template <class Out = void, class Exec, class In>
auto source_of(Call<Exec>& call, const In& in, Role role) {
  auto source = call.template input<stored_in<Out>>(in, role);
  static_assert(!decltype(source)::is_scalar, "An input of a scan is a vector, not a scalar.");
  return source;
}

template <class Operand>
using ArrayIn = std::remove_cvref_t<decltype(without_total(std::declval<Operand&>()))>;

/// The node of an output of any length, which is written in part.
template <class Exec, class Out>
auto partial_target_of(Call<Exec>& call, Out& out, const char* name) {
  return call.template array<Access::update>(without_total(out), writing(name, Reach::anywhere));
}

template <class Exec, class Job>
void run(Call<Exec>& call, const Job& job) {
  with_executor<Exec>([&](auto executor) {
    if constexpr (executor == Executor::cpu && Job::wants_only_total) {
      reduce_on_cpu(call, with_scalars_loaded(job));
    } else if constexpr (executor == Executor::cpu) {
      run_on_cpu(call, with_scalars_loaded(job));
    } else if constexpr (executor == Executor::gpu && sizeof(Widest<Job>) <= largest_gpu_element) {
      run_on_gpu(call, job);
    } else {
      run_plainly(call, job);
    }
  });
}

/// Runs the job and finishes the call. Returns the total, or leaves it in the View that `out`
/// names.
template <class Exec, class Job, class Out>
auto run_with_total(Call<Exec>& call, Job job, [[maybe_unused]] Out& out) {
  using Total = typename Job::Total;
  if constexpr (requires { requires wants_total<Out> && KokkosView<decltype(out.total)>; }) {
    using View = std::remove_cvref_t<decltype(out.total)>;
    static_assert(rank_of<View> == 0 && std::is_same_v<typename View::value_type, Total>,
                  "A total's View has rank 0 and the output's type, or std::size_t for a count.");
    job.total = call.scalar(out.total, writing("the total", Reach::anywhere));
    run(call, job);
    call.finish();
  } else {
    Total total = blank<Total>();
    job.total = call.returned(total);
    run(call, job);
    call.finish();
    return total;
  }
}

template <class T>
inline constexpr int value_bits = std::numeric_limits<T>::digits + std::is_signed_v<T>;

template <class Variable, class Total>
void store_total(Variable& variable, const Total& total) {
  if constexpr (Number<Variable> && Number<Total>) {
    static_assert(value_bits<Variable> >= value_bits<Total> &&
                      (std::is_floating_point_v<Variable> || std::is_integral_v<Total>),
                  "The variable for a total is too narrow: give it the output's type, or "
                  "std::size_t for a count.");
  }
  variable = total;
}

/// Runs a compaction. If the count stays on the device, returns nothing; otherwise passes it to
/// `check`, which throws if an output was too short, and returns it.
template <class Exec, class Job, class Out, class Check>
auto run_counted(Call<Exec>& call, const Job& job, Out& out, [[maybe_unused]] const Check& check) {
  if constexpr (std::is_void_v<decltype(run_with_total(call, job, out))>) {
    run_with_total(call, job, out);
  } else {
    const std::size_t count = run_with_total(call, job, out);
    check(count);
    if constexpr (wants_total<Out>) store_total(out.total, count);
    return count;
  }
}

inline void require_room(const char* function, Extent output, std::size_t needed) {
  if (needed > output.size) {
    refuse_extents(function, output, {"the result", needed}, "the result must fit");
  }
}

}  // namespace tilework::detail::scan
