// Stable selection of elements.
//
// Each call fences and returns the number selected; with `with_total(out, view)` it leaves that
// number on the device and does not fence. An output must not share memory with the input. It may
// have any length: nothing is written past its end, and a count that does not fit is an exception
// if it comes to the host. Predicates may be called more than once for an element.
#pragma once

#include <tilework/scan/segmented.hpp>

namespace tilework {
namespace detail::scan {

template <class Exec, class Source, class Flags, class Out, class Rejected>
auto select(const Exec& exec, Call call, const Source& source, const Flags& flags, Out& out,
            const Rejected& rejected) {
  const SplitSink<decltype(target_of(exec, out)), Rejected> sink{target_of(exec, out), rejected};
  require_apart(call.name(), "the input and the output", source, sink.selected);
  if constexpr (decltype(sink)::keeps_rejected) {
    require_apart(call.name(), "the input and the second output", source, rejected);
    require_apart(call.name(), "the two outputs", sink.selected, rejected);
  }
  const auto job = make_job(source.size, source, flags, CountRule<item_of<Source>>{}, sink);
  return run_counted(exec, call, job, out, [&](std::size_t count) {
    require_room(call, {"the output", sink.selected.size}, count);
    if constexpr (decltype(sink)::keeps_rejected) {
      require_room(call, {"the second output", rejected.size}, source.size - count);
    }
  });
}

}  // namespace detail::scan

/// Copies the elements for which `predicate` holds.
template <class Exec, class In, class Out, class Predicate>
auto copy_if(const Exec& exec, const In& in, Out&& out, const Predicate& predicate) {
  using namespace detail::scan;
  return select(exec, Call{"tilework::copy_if"}, source_of(exec, in), Matches<Predicate>{predicate},
                out, Nowhere{});
}

/// Copies the elements for which `predicate` holds to `selected`, and the others to `rejected`.
template <class Exec, class In, class Selected, class Rejected, class Predicate>
auto partition(const Exec& exec, const In& in, Selected&& selected, Rejected&& rejected,
               const Predicate& predicate) {
  using namespace detail::scan;
  static_assert(!WantsTotal<Rejected>, "partition counts the selected elements only.");
  const auto source = source_of(exec, in);
  return select(exec, Call{"tilework::partition"}, source, Matches<Predicate>{predicate}, selected,
                target_of(exec, rejected));
}

/// Copies the first element of each run of equal ones.
template <class Exec, class In, class Out, class Equal = EqualTo>
auto unique(const Exec& exec, const In& in, Out&& out, const Equal& equal = {}) {
  using namespace detail::scan;
  const auto flags = key_changes(exec, in, equal);
  return select(exec, Call{"tilework::unique"}, flags.inner, flags, out, Nowhere{});
}

}  // namespace tilework
