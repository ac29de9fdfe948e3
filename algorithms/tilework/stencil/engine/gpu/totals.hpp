// Finishes a stencil's reductions in its own kernel.
#pragma once

#include <tilework/stencil/engine/job.hpp>
#include <tilework/vector/engine/gpu_executor.hpp>

namespace tilework::stencil::detail {

/// Joins the partials of all threads as the vector engine does.
template <class Reductions>
class TeamTotals {
 public:
  template <class Exec>
  TeamTotals(Call<Exec>& call, const Reductions& totals, int teams) : engine_{totals, 0} {
    if constexpr (Reductions::count > 0) engine_.prepare_to_join(call, teams);
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Team& team,
                                          const typename Reductions::Partial& partial) const {
    if constexpr (Reductions::count > 0) engine_.finish(team, engine_.unloaded_step, partial);
  }

 private:
  vec::GpuKernel<Reductions, 1> engine_;
};

}  // namespace tilework::stencil::detail
