// Everything that needs only Kokkos. Sparse matrices are in <tilework/sparse.hpp>.
#pragma once

#include <tilework/containers.hpp>
#include <tilework/image.hpp>
#include <tilework/scan.hpp>
#include <tilework/solvers.hpp>
#include <tilework/sort.hpp>
#include <tilework/stencil.hpp>
#include <tilework/vector.hpp>
