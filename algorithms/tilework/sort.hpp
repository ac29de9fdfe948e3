// Stable sorts, binning, and what works with their results.
#pragma once

#include <tilework/sort/bin.hpp>
#include <tilework/sort/permute.hpp>
#include <tilework/sort/search.hpp>
#include <tilework/sort/segments.hpp>
#include <tilework/sort/sorts.hpp>
