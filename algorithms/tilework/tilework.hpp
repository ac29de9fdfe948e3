// Everything that needs only Kokkos. The solver is in <tilework/sparse.hpp>.
#pragma once

#include <tilework/containers.hpp>
#include <tilework/image.hpp>
#include <tilework/scan.hpp>
#include <tilework/sort.hpp>
#include <tilework/stencil.hpp>
#include <tilework/vector.hpp>
