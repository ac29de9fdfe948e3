// Prefix scans of whole arrays.
//
// `op` must be associative, and needs neither to commute nor to have an identity. Inputs are
// converted to the output's type, in which all results are carried. The output has the input's
// length, and may be the input itself. A call fences only for a total on the host.
#pragma once

#include <tilework/core/operators.hpp>
#include <tilework/scan/run.hpp>

namespace tilework {
namespace detail::scan {

struct NoInit {};

template <class T, class Init>
Maybe<T> start_from([[maybe_unused]] const Init& init) {
  if constexpr (std::is_same_v<Init, NoInit>) {
    return {};
  } else {
    return {static_cast<T>(init), true};
  }
}

template <class T, class Op>
using operator_for = decltype(known_operator<T>(std::declval<Op>()));

enum class Results { inclusive, exclusive, offsets };

template <class Exec, class In, class Out, class Op, class Init>
void prefix_scan(const Exec& exec, Call call, const In& in, Out& out, const Op& op,
                 const Init& init, Results results) {
  const bool appends_total = results == Results::offsets;
  const auto source = source_of(exec, in);
  const auto target =
      whole_target_of(exec, call.name(), out, {"the input", source.size}, appends_total ? 1 : 0);
  require_in_place_or_apart(call.name(), source, target);
  using T = item_of<decltype(target)>;
  const PrefixRule<T, operator_for<T, Op>> rule{known_operator<T>(op), start_from<T>(init),
                                                results != Results::inclusive};
  run_into(exec, call,
           make_job(source.size, source, NoFlags{}, rule, dense_sink(target, appends_total)), out);
}

}  // namespace detail::scan

/// out(i) = init ⊕ in(0) ⊕ … ⊕ in(i), where `init` is optional.
template <class Exec, class In, class Out, class Op = Plus, class Init = detail::scan::NoInit>
void inclusive_scan(const Exec& exec, const In& in, Out&& out, const Op& op = {},
                    const Init& init = {}) {
  detail::scan::prefix_scan(exec, {"tilework::inclusive_scan"}, in, out, op, init,
                            detail::scan::Results::inclusive);
}

/// out(i) = init ⊕ in(0) ⊕ … ⊕ in(i − 1).
template <class Exec, class In, class Out, class Init, class Op = Plus>
void exclusive_scan(const Exec& exec, const In& in, Out&& out, const Init& init,
                    const Op& op = {}) {
  detail::scan::prefix_scan(exec, {"tilework::exclusive_scan"}, in, out, op, init,
                            detail::scan::Results::exclusive);
}

/// offsets(i) = counts(0) + … + counts(i − 1), with one more offset than counts. The counts may be
/// the first elements of `offsets`.
template <class Exec, class Counts, class Offsets>
void counts_to_offsets(const Exec& exec, const Counts& counts, Offsets&& offsets) {
  detail::scan::prefix_scan(exec, {"tilework::counts_to_offsets"}, counts, offsets, Plus{}, 0,
                            detail::scan::Results::offsets);
}

}  // namespace tilework
