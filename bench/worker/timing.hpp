// Takes one sample: the time of a call, by a fenced wall clock.
#pragma once

#include <functional>

namespace tilework::bench {

/// Calls `prepare` untimed and then `call` timed, for about `seconds` after a warm-up. Returns
/// nanoseconds for one call: the median over batches of calls, which a stray interruption does not
/// move. Both functions must have finished their work when they return.
double time_call(const std::function<void()>& prepare, const std::function<void()>& call,
                 double seconds);

}  // namespace tilework::bench
