// Scans and reductions that start again with each segment of an array.
//
// A segment is a run of equal keys, or starts at a head flag. Operators, types and in-place use
// are as for `inclusive_scan`; keys and flags must not share memory with an output.
#pragma once

#include <tilework/scan/prefix.hpp>

namespace tilework {
namespace detail::scan {

/// Makes head flags act as keys: a segment goes on while they are zero.
struct IsNoHead {
  template <class Flag>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Flag&, const Flag& flag) const {
    return !static_cast<bool>(flag);
  }
};

template <class Exec, class Keys, class Equal>
auto key_changes(const Exec& exec, const Keys& keys, const Equal& equal) {
  return KeyChanges<decltype(source_of(exec, keys)), Equal>{source_of(exec, keys), equal};
}

template <class Exec, class Flags, class In, class Out, class Op, class Init>
void segmented_scan(const Exec& exec, Call call, const Flags& flags, const In& in, Out& out,
                    const Op& op, const Init& init) {
  static_assert(!WantsTotal<Out>, "A segmented scan has no one total: use reduce_by_key.");
  const auto source = source_of(exec, in);
  const Extent input{"the input", source.size};
  require_same_extent(call.name(), {"the array of keys or flags", flags.inner.size}, input);
  const auto target = whole_target_of(exec, call.name(), out, input);
  require_in_place_or_apart(call.name(), source, target);
  require_apart(call.name(), "the keys or flags and the output", flags.inner, target);
  using T = item_of<decltype(target)>;
  const Maybe<T> start = start_from<T>(init);
  const SegmentRule<T, operator_for<T, Op>> rule{known_operator<T>(op), start, start.exists};
  run(exec, call, make_job(source.size, source, flags, rule, dense_sink(target)));
}

}  // namespace detail::scan

/// The inclusive scan of each run of equal keys.
template <class Exec, class Keys, class In, class Out, class Op = Plus, class Equal = EqualTo>
void inclusive_scan_by_key(const Exec& exec, const Keys& keys, const In& in, Out&& out,
                           const Op& op = {}, const Equal& equal = {}) {
  using namespace detail::scan;
  segmented_scan(exec, {"tilework::inclusive_scan_by_key"}, key_changes(exec, keys, equal), in, out,
                 op, NoInit{});
}

/// The exclusive scan of each run of equal keys, each from `init`.
template <class Exec, class Keys, class In, class Out, class Init, class Op = Plus,
          class Equal = EqualTo>
void exclusive_scan_by_key(const Exec& exec, const Keys& keys, const In& in, Out&& out,
                           const Init& init, const Op& op = {}, const Equal& equal = {}) {
  using namespace detail::scan;
  segmented_scan(exec, {"tilework::exclusive_scan_by_key"}, key_changes(exec, keys, equal), in, out,
                 op, init);
}

/// An inclusive scan that starts again wherever `heads` is not zero.
template <class Exec, class Heads, class In, class Out, class Op = Plus>
void inclusive_scan_by_flags(const Exec& exec, const Heads& heads, const In& in, Out&& out,
                             const Op& op = {}) {
  using namespace detail::scan;
  segmented_scan(exec, {"tilework::inclusive_scan_by_flags"}, key_changes(exec, heads, IsNoHead{}),
                 in, out, op, NoInit{});
}

/// An exclusive scan that starts again from `init` wherever `heads` is not zero.
template <class Exec, class Heads, class In, class Out, class Init, class Op = Plus>
void exclusive_scan_by_flags(const Exec& exec, const Heads& heads, const In& in, Out&& out,
                             const Init& init, const Op& op = {}) {
  using namespace detail::scan;
  segmented_scan(exec, {"tilework::exclusive_scan_by_flags"}, key_changes(exec, heads, IsNoHead{}),
                 in, out, op, init);
}

/// Writes the first key and the total of each run of equal keys, fences, and returns the number of
/// runs. With `with_total(totals, view)` it leaves that number on the device and does not fence.
template <class Exec, class Keys, class In, class KeysOut, class Totals, class Op = Plus,
          class Equal = EqualTo>
auto reduce_by_key(const Exec& exec, const Keys& keys, const In& in, KeysOut&& keys_out,
                   Totals&& totals, const Op& op = {}, const Equal& equal = {}) {
  using namespace detail::scan;
  const Call call{"tilework::reduce_by_key"};
  const auto flags = key_changes(exec, keys, equal);
  const auto source = source_of(exec, in);
  require_same_extent(call.name(), detail::Extent{"the array of keys", flags.inner.size},
                      detail::Extent{"the input", source.size});
  const SegmentSink<decltype(flags.inner), decltype(target_of(exec, keys_out)),
                    decltype(target_of(exec, totals))>
      sink{flags.inner, target_of(exec, keys_out), target_of(exec, totals)};
  const auto require_own_memory = [&](const auto& target) {
    require_apart(call.name(), "the keys and an output", flags.inner, target);
    require_apart(call.name(), "the input and an output", source, target);
  };
  require_own_memory(sink.key_target);
  require_own_memory(sink.totals);
  require_apart(call.name(), "the two outputs", sink.key_target, sink.totals);

  using T = item_of<decltype(sink.totals)>;
  const SegmentRule<T, operator_for<T, Op>, true> rule{detail::known_operator<T>(op), {}, false};
  return run_counted(exec, call, make_job(source.size, source, flags, rule, sink), totals,
                     [&](std::size_t runs) {
                       require_room(call, {"the output for keys", sink.key_target.size}, runs);
                       require_room(call, {"the output for totals", sink.totals.size}, runs);
                     });
}

}  // namespace tilework
