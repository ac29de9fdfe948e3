// Stencils on volumes: users' functors, Laplacians and filters.
#pragma once

#include <tilework/stencil/apply.hpp>
#include <tilework/stencil/faces.hpp>
#include <tilework/stencil/operators/filters.hpp>
#include <tilework/stencil/operators/laplacian.hpp>
