// Ends the program from inside a kernel, for an error that cannot reach the caller without a fence.
#pragma once

#include <Kokkos_Core.hpp>

namespace tilework::detail {

/// On AMD's GPUs the message is lost, since printing it would give the kernel a stack.
KOKKOS_FORCEINLINE_FUNCTION void stop_program([[maybe_unused]] const char* message) {
#ifdef __HIP_DEVICE_COMPILE__
  __builtin_trap();
#else
  Kokkos::abort(message);
#endif
}

}  // namespace tilework::detail
