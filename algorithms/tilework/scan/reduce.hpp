// The reduction of a whole array by any associative operator.
#pragma once

#include <tilework/scan/prefix.hpp>

#include <type_traits>

namespace tilework {
namespace detail::scan {

/// Numbers combine as in C++, so an initial 0 does not turn doubles into integers.
template <class Element, class Init>
using Reduced =
    typename std::conditional_t<Number<Element> && Number<Init>, std::common_type<Element, Init>,
                                std::type_identity<Init>>::type;

}  // namespace detail::scan

/// Returns init ⊕ in(0) ⊕ … ⊕ in(n − 1), and fences. `op` must be associative, and needs neither
/// to commute nor to have an identity.
template <detail::ExecutionSpace Exec, class In, class Init, class Op = Plus>
auto reduce(const Exec& exec, const In& in, const Init& init, const Op& op = {}) {
  namespace scan = detail::scan;
  detail::Call call(exec, "tilework::reduce");
  const auto source = scan::source_of(call, in, detail::reading("the input"));
  using Element = detail::element_of<decltype(source)>;
  using T = scan::Reduced<Element, Init>;
  static_assert(std::is_constructible_v<T, Element> && std::is_trivially_copyable_v<T>,
                "reduce takes an initial value before the operator. The elements must convert to "
                "its type, which must be trivially copyable.");
  auto known = detail::known_operator<T>(op);
  const scan::PrefixRule<T, decltype(known)> rule{known, {static_cast<T>(init), true}, false};
  auto job = scan::make_job(call.length(), source, scan::NoFlags{}, rule, scan::OnlyTotal<T>{});
  T total = rule.init.value;
  job.total = call.returned(total);
  scan::run(call, job);
  call.finish();
  return total;
}

TILEWORK_TAKES_NO_LABEL(reduce)

}  // namespace tilework
