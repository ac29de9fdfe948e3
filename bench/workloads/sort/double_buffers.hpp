// What the peers CUB and rocPRIM share: their fastest sorts go back and forth between two buffers,
// and may leave the result in either.
#pragma once

#include <memory>

#include "problems.hpp"
#include "workloads/peer_scratch.hpp"

namespace tilework::bench::sort {

template <class Buffer>
auto* current_of(Buffer& buffer) {
  if constexpr (requires { buffer.Current(); }) {
    return buffer.Current();
  } else {
    return buffer.current();
  }
}

/// For a `call(scratch, bytes, keys, values, size, stream)` that takes each array as a `Buffer`.
template <template <class> class Buffer, class Problem, class Call>
Prepared in_double_buffers(const Problem& p, const Call& call) {
  using Key = typename Problem::Key;
  const auto other_keys = array<Key>(p.exec, p.keys.size());
  const auto other_values = array<u32>(p.exec, p.values.size());
  const auto result = std::make_shared<Items>();
  const auto sort = [=, &p](void* scratch, std::size_t& bytes, int size, auto stream) {
    Buffer<Key> keys(p.keys.data(), other_keys.data());
    Buffer<u32> values(p.values.data(), other_values.data());
    const auto status = call(scratch, bytes, keys, values, size, stream);
    *result = p.items(current_of(keys), current_of(values));
    return status;
  };
  Prepared prepared = p.in_place(with_scratch(p, sort));
  prepared.check = [=, &p] {
    return check_sorted(p.input(), *result, p.segments, Ties::keep_order);
  };
  return prepared;
}

}  // namespace tilework::bench::sort
