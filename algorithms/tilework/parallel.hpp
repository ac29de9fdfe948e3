// Kokkos' parallel_for, parallel_reduce and parallel_scan under Tilework's name.
//
// Each takes Kokkos' arguments and has Kokkos' meaning. A form that no engine here is faster for
// goes to Kokkos unchanged. <tilework/tilework.hpp> leaves this header out, so that programs which
// call Kokkos' functions unqualified keep their meaning.
#pragma once

#include <tilework/parallel/fronts.hpp>

#include <utility>

namespace tilework {

/// ([label,] policy or count, functor). Calls the functor once for each index, and does not fence.
template <class... Arguments>
void parallel_for(Arguments&&... arguments) {
  if (detail::parallel::offer<detail::parallel::For>(arguments...)) return;
  Kokkos::parallel_for(std::forward<Arguments>(arguments)...);
}

/// ([label,] policy or count, functor, results...). Calls the functor once for each index, and
/// fences where Kokkos does.
template <class... Arguments>
void parallel_reduce(Arguments&&... arguments) {
  if (detail::parallel::offer<detail::parallel::Reduce>(arguments...)) return;
  Kokkos::parallel_reduce(std::forward<Arguments>(arguments)...);
}

/// ([label,] policy or count, functor [, total]). Each index gets one final call, after its others.
/// Fences only for a total on the host.
template <class... Arguments>
void parallel_scan(Arguments&&... arguments) {
  if (detail::parallel::offer<detail::parallel::Scan>(arguments...)) return;
  Kokkos::parallel_scan(std::forward<Arguments>(arguments)...);
}

}  // namespace tilework
