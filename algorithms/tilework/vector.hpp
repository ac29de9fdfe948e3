// Fused vector algebra: expressions, `evaluate`, and the common operations by name.
#pragma once

#include <tilework/vector/evaluate.hpp>
#include <tilework/vector/histogram.hpp>
#include <tilework/vector/operations.hpp>
