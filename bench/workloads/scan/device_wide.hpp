// What the peers CUB and rocPRIM share: how they partition.
#pragma once

#include "problems.hpp"
#include "workloads/peer_scratch.hpp"

namespace tilework::bench::scan {

/// For a `call` that writes the rejected elements backwards from the end of the one output.
template <class Problem, class Call>
Prepared partition_in_one_output(const Problem& p, const Call& call) {
  return {.run = with_scratch(p, call),
          .check = [&p] { return p.check_part(p.out, p.kept.get(), true); }};
}

}  // namespace tilework::bench::scan
