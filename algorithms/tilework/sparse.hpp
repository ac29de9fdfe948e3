// Sparse matrices of Kokkos Kernels: assembly, products in expressions, and the solvers for them.
#pragma once

#include <tilework/solvers.hpp>
#include <tilework/sparse/assembly.hpp>
#include <tilework/sparse/engine/matrix_system.hpp>
#include <tilework/sparse/matrix.hpp>
#include <tilework/sparse/poisson.hpp>
