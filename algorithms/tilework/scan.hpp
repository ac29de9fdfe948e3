// The scan family on whole arrays, and inside a kernel.
#pragma once

#include <tilework/scan/axis.hpp>
#include <tilework/scan/compaction.hpp>
#include <tilework/scan/prefix.hpp>
#include <tilework/scan/reduce.hpp>
#include <tilework/scan/segmented.hpp>
#include <tilework/team_scan.hpp>
