// The vectors that matrices and solvers allocate for themselves.
#pragma once

#include <tilework/core/kokkos_compat.hpp>

#include <cstddef>
#include <string>

namespace tilework::detail::crs {

template <class T, class Exec>
using Column = Kokkos::View<T*, typename Exec::device_type>;

template <class View, class Exec>
View unset(const Exec& exec, const char* label, std::size_t size) {
  const typename Exec::execution_space& space = exec;
  return View(Kokkos::view_alloc(space, Kokkos::WithoutInitializing, std::string(label)), size);
}

}  // namespace tilework::detail::crs
