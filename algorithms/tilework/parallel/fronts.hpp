// Which calls the engines take from Kokkos. Each front's `run` returns false, having done nothing,
// for a call that it leaves.
#pragma once

#include <tilework/parallel/engine/cpu_for.hpp>
#include <tilework/parallel/engine/cpu_reduce.hpp>
#include <tilework/parallel/engine/cpu_scan.hpp>
#include <tilework/parallel/engine/gpu_for.hpp>
#include <tilework/parallel/engine/gpu_reduce.hpp>
#include <tilework/parallel/engine/gpu_scan.hpp>
#include <tilework/parallel/policy.hpp>
#include <tilework/parallel/results.hpp>

#include <string>
#include <type_traits>

namespace tilework::detail::parallel {

/// Whether `Exec` has an engine for a kernel that holds these. Kokkos has other ways to bring a
/// large functor to a GPU than in the 4 KiB of a launch's arguments.
template <class Exec, class... Held>
inline constexpr bool has_engine = executor_for<Exec> == Executor::cpu ||
                                   (executor_for<Exec> == Executor::gpu &&
                                    (sizeof(Held) + ...) <= 3584);

template <class... Arguments>
bool are_allocated(Arguments&... results) {
  return ((Result<Arguments>::address(results) != nullptr) && ...);
}

struct For {
  static constexpr const char* name = "tilework::parallel_for";

  template <class Exec, class Policy, class Functor, class... More>
  static constexpr bool takes() {
    if constexpr (rank_of_policy<Policy> < 2 || sizeof...(More) != 0) {
      return false;
    } else {
      return has_engine<Exec, Functor> && Body<Policy, Functor>::takes();
    }
  }

  template <class Exec, class Policy, class Functor>
  static bool run(const Exec& exec, const char* label, const Policy& policy,
                  const Functor& functor) {
    const auto box = parallel::box_of(policy);
    if (!box || (!is_cpu<Exec> && box->size > INT_MAX)) return false;
    const auto body = uncounted([&] { return Body<Policy, Functor>{functor}; });
    if constexpr (is_cpu<Exec>) {
      parallel::visit_on_cpu(exec, label, *box, body);
      return true;
    } else {
      return parallel::visit_on_gpu(exec, label, *box, body);
    }
  }
};

struct Reduce {
  static constexpr const char* name = "tilework::parallel_reduce";

  template <class Exec, class Policy, class Functor, class... Results>
  static constexpr bool takes() {
    using Tag = typename Policy::work_tag;
    constexpr bool is_one = sizeof...(Results) == 1;
    constexpr bool are_plain = ((is_one ? is_plain_result<Functor, Tag, Results>()
                                        : is_plain_part<Functor, Tag, Results>()) &&
                                ...);
    if constexpr (sizeof...(Results) == 0 || !are_plain || !has_engine<Exec, Functor, Results...>) {
      return false;
    } else {
      // On CPUs Kokkos' own loop is as fast for integers, and as repeatable.
      constexpr bool is_exact = (std::has_unique_object_representations_v<ValueIn<Results>> && ...);
      return !(is_cpu<Exec> && rank_of_policy<Policy> == 1 && is_exact) &&
             ((is_on_host<Results> || reaches<typename Exec::execution_space, Results>)&&...) &&
             Body<Policy, Functor>::template takes<ValueIn<Results>&...>();
    }
  }

  template <class Exec, class Policy, class Functor, class... Results>
  static bool run(const Exec& exec, const char* label, const Policy& policy, const Functor& functor,
                  Results&... results) {
    using Tag = typename Policy::work_tag;
    using Fold = decltype(fold_for<Functor, Tag>(results...));
    using Value = typename Fold::Value;
    const auto box = parallel::box_of(policy);
    if (!box || (!is_cpu<Exec> && box->size > INT_MAX)) return false;
    if (!parallel::are_allocated(results...)) return false;
    const auto task = uncounted([&] {
      return Task<Body<Policy, Functor>, Fold, false>{
          *box, {functor}, fold_for<Functor, Tag>(results...)};
    });
    if constexpr (is_cpu<Exec>) {
      parallel::store_on_host(parallel::reduce_on_cpu(exec, label, task), results...);
    } else {
      Call call(exec, label);
      const auto queue = [&](Value* place) { parallel::reduce_on_gpu(call, task, place); };
      parallel::deliver<Value>(call, queue, results...);
    }
    return true;
  }
};

struct Scan {
  static constexpr const char* name = "tilework::parallel_scan";

  template <class Policy, class Functor, class Total = void, class...>
  struct Scanned : decltype(scanned_type<Functor, typename Policy::work_tag, Total>()) {};

  template <class Exec, class Policy, class Functor, class... Total>
  static constexpr bool takes() {
    using Value = typename Scanned<Policy, Functor, ValueIn<Total>...>::type;
    if constexpr (rank_of_policy<Policy> != 1 || sizeof...(Total) > 1 ||
                  !FoldsPlainly<Functor, typename Policy::work_tag, Value>) {
      return false;
    } else {
      return has_engine<Exec, Functor> && LacksFinal<Functor> &&
             ((std::is_same_v<ValueIn<Total>, Value> && !NamesReducer<Total>)&&...) &&
             ((is_on_host<Total> || reaches<typename Exec::execution_space, Total>)&&...) &&
             Body<Policy, Functor>::template takes<Value&, bool>();
    }
  }

  template <class Exec, class Policy, class Functor, class... Total>
  static bool run(const Exec& exec, const char* label, const Policy& policy, const Functor& functor,
                  Total&... total) {
    using Value = typename Scanned<Policy, Functor, ValueIn<Total>...>::type;
    using Fold = OwnFold<Functor, typename Policy::work_tag, Value>;
    using ScanTask = Task<Body<Policy, Functor>, Fold, true>;
    const auto box = parallel::box_of(policy);
    if (!box || !parallel::are_allocated(total...)) return false;
    if (is_cpu<Exec> && ScanTask::is_exact && !gains_by_one_trip(exec, box->size)) return false;
    const auto task = uncounted([&] { return ScanTask{*box, {functor}, {}}; });
    if constexpr (is_cpu<Exec>) {
      [[maybe_unused]] const Value last = parallel::scan_on_cpu(exec, label, task);
      (parallel::store_on_host(last, total), ...);
    } else {
      Call call(exec, label);
      const auto queue = [&](Value* place) { parallel::scan_on_gpu(call, task, place); };
      parallel::deliver<Value>(call, queue, total...);
    }
    return true;
  }
};

template <class Front, class Policy, class Functor, class... Results>
concept TakenBy =
    (rank_of_policy<Policy> != 0) && std::is_class_v<Functor> &&
    (Front::template takes<typename Policy::execution_space, Policy, Functor, Results...>());

template <class Front, class Policy, class Functor, class... Results>
bool offer_labelled([[maybe_unused]] const char* label, [[maybe_unused]] const Policy& policy,
                    [[maybe_unused]] const Functor& functor, [[maybe_unused]] Results&... results) {
  if constexpr (std::is_integral_v<Policy>) {
    return parallel::offer_labelled<Front>(label, policy_for_count<Functor>(policy), functor,
                                           results...);
  } else if constexpr (TakenBy<Front, Policy, Functor, Results...>) {
    return Front::run(policy.space(), label, policy, functor, results...);
  } else {
    return false;
  }
}

/// Runs a call with Kokkos' arguments on an engine, or returns false.
template <class Front, class First, class... Rest>
bool offer(const First& first, Rest&... rest) {
  if constexpr (std::is_same_v<First, std::string>) {
    return parallel::offer_labelled<Front>(first.c_str(), rest...);
  } else if constexpr (std::is_convertible_v<const First&, const char*>) {
    return parallel::offer_labelled<Front>(first, rest...);
  } else {
    return parallel::offer_labelled<Front>(Front::name, first, rest...);
  }
}

}  // namespace tilework::detail::parallel
