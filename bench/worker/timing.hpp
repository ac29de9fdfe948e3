// Takes one sample: the time of a call, by a fenced wall clock.
#pragma once

#include <functional>

namespace tilework::bench {

/// Calls `prepare` untimed and then `call` timed, for about `seconds` after a warm-up. Returns
/// nanoseconds for one call: the median over batches of calls, which a stray interruption does not
/// move. Both functions must have finished their work when they return.
double time_call(const std::function<void()>& prepare, const std::function<void()>& call,
                 double seconds);

/// For a call with threads of its own: the better of two timings, with the threads free and with
/// each pinned to a CPU. Linux can leave two free threads on one core for longer than a sample.
double time_threaded_call(const std::function<void()>& prepare, const std::function<void()>& call,
                          double seconds);

}  // namespace tilework::bench
