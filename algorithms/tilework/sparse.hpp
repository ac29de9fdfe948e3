// Sparse matrices of Kokkos Kernels: assembly, products in expressions, and conjugate gradients.
#pragma once

#include <tilework/sparse/assembly.hpp>
#include <tilework/sparse/conjugate_gradient.hpp>
#include <tilework/sparse/matrix.hpp>
#include <tilework/sparse/poisson.hpp>
