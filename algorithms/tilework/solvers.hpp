// Conjugate gradients and BiCGStab for stencils and a user's operators. They need only Kokkos.
#pragma once

#include <tilework/sparse/bicgstab.hpp>
#include <tilework/sparse/conjugate_gradient.hpp>
#include <tilework/sparse/stencil_operator.hpp>
