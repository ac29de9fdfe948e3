// All that a workload of tilework-bench needs.
#pragma once

#include <tilework/bench/check.hpp>
#include <tilework/bench/data.hpp>
#include <tilework/bench/workload.hpp>
