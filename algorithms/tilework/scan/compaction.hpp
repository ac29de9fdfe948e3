// Stable selection of elements or rows.
//
// Each call fences and returns the number selected; with `with_total(out, view)` it leaves that
// number on the device and does not fence. An output must not share memory with the input. It may
// have any length: nothing is written past its end, and a count that does not fit is an exception
// if it comes to the host. Predicates may be called more than once for an element.
//
// The input may have rank 2, or be a `std::tie` of several arrays, and each output is then alike. A
// predicate gets the element, or `RowView`, of the first array. An array or expression of flags may
// stand in its place.
#pragma once

#include <tilework/scan/engine/row_selection.hpp>
#include <tilework/scan/segmented.hpp>

namespace tilework {
namespace detail::scan {

/// Whether a call marks its rows before it moves them. With an array of flags only a GPU gains by a
/// single pass, which would also compute an expression where a flag may guard it.
template <class Exec, class In, class Predicate>
concept MarksFirst = HasRows<In> ||
    (Operand<Predicate> && (Expression<In> || executor_for<Exec> != Executor::gpu));

template <class Exec, class Predicate>
auto flags_for([[maybe_unused]] Call<Exec>& call, const Predicate& predicate) {
  if constexpr (Operand<Predicate>) {
    auto flags = source_of(call, predicate, reading("the array of flags"));
    return GivenFlags<decltype(flags)>{{flags, {}}};
  } else {
    return Matches<Predicate>{predicate};
  }
}

template <class Exec, class Source, class Flags, class Out, class Rejected>
auto compact(Call<Exec>& call, const Source& source, const Flags& flags, Out& out,
             const Rejected& rejected) {
  const auto selected = partial_target_of(call, out, "the output");
  const auto job = selection_job(call.length(), source, flags, selected, rejected);
  return run_counted(call, job, out, [&](std::size_t count) {
    require_room(call.name(), {"the output", selected.size}, count);
    if constexpr (!std::is_same_v<Rejected, Nowhere>) {
      require_room(call.name(), {"the second output", rejected.size}, call.length() - count);
    }
  });
}

}  // namespace detail::scan

/// Copies the elements for which `predicate` holds.
template <class Exec, class In, class Out, class Predicate>
auto copy_if(const Exec& exec, const In& in, Out&& out, const Predicate& predicate) {
  using namespace detail::scan;
  detail::Call call(exec, "tilework::copy_if");
  if constexpr (MarksFirst<Exec, In, Predicate>) {
    return compact_rows(call, in, predicate, out);
  } else {
    const auto source = source_of<ArrayIn<Out>>(call, in, detail::reading("the input"));
    return compact(call, source, flags_for(call, predicate), out, Nowhere{});
  }
}

/// Copies the elements for which `predicate` holds to `selected`, and the others to `rejected`.
template <class Exec, class In, class Selected, class Rejected, class Predicate>
auto partition(const Exec& exec, const In& in, Selected&& selected, Rejected&& rejected,
               const Predicate& predicate) {
  using namespace detail::scan;
  static_assert(!wants_total<std::remove_reference_t<Rejected>>,
                "partition counts the selected elements only.");
  detail::Call call(exec, "tilework::partition");
  if constexpr (MarksFirst<Exec, In, Predicate>) {
    return compact_rows(call, in, predicate, selected, rejected);
  } else {
    const auto source = source_of<ArrayIn<Selected>>(call, in, detail::reading("the input"));
    const auto flags = flags_for(call, predicate);
    return compact(call, source, flags, selected,
                   partial_target_of(call, rejected, "the second output"));
  }
}

/// Copies the first element of each run of equal ones.
template <class Exec, class In, class Out, class Equal = EqualTo>
auto unique(const Exec& exec, const In& in, Out&& out, const Equal& equal = {}) {
  using namespace detail::scan;
  detail::Call call(exec, "tilework::unique");
  if constexpr (HasRows<In>) {
    return compact_rows(call, in, StartsRun<Equal>{equal}, out);
  } else {
    const auto flags = key_changes<ArrayIn<Out>>(call, in, equal, "the input");
    return compact(call, flags.keys, flags, out, Nowhere{});
  }
}

TILEWORK_TAKES_NO_LABEL(copy_if)
TILEWORK_TAKES_NO_LABEL(partition)
TILEWORK_TAKES_NO_LABEL(unique)

}  // namespace tilework
