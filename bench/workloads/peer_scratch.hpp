// How the calls of the peers CUB and rocPRIM get their scratch.
#pragma once

#include <tilework/bench.hpp>
#include <tilework/hardware/gpu.hpp>

namespace tilework::bench {

/// Sizes and allocates the scratch of `call(scratch, bytes, size, stream)`, outside the timing.
template <class Problem, class Call>
auto with_scratch(const Problem& p, const Call& call) {
  namespace gpu = tilework::detail::gpu;
  if (p.c.size >> 31 != 0) throw NotApplicable("the peer is called with faster 32-bit offsets");
  const auto run = [call, size = static_cast<int>(p.c.size), stream = gpu::stream_of(p.exec)](
                       void* scratch, std::size_t bytes) {
    gpu::check(call(scratch, bytes, size, stream), "call the peer");
    return bytes;
  };
  const auto scratch = array<char>(p.exec, run(nullptr, 0) + 1);
  return [run, scratch] { run(scratch.data(), scratch.size()); };
}

}  // namespace tilework::bench
