// Hints to the compiler, for code that both CPUs and GPUs run.
#pragma once

#include <tilework/hardware/gpu.hpp>

// Goes before a short loop of constant length inside one that a CPU must vectorise.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define TILEWORK_UNROLL_TAPS _Pragma("GCC unroll 16")
#else
#define TILEWORK_UNROLL_TAPS TILEWORK_UNROLL
#endif

// Goes before a loop that unrolling would only make longer.
#ifdef TILEWORK_ON_DEVICE
#define TILEWORK_NO_UNROLL _Pragma("unroll 1")
#else
#define TILEWORK_NO_UNROLL
#endif

// Goes before a template for both host and device that host code may give a host-only function.
#if defined(__NVCC__)
#define TILEWORK_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define TILEWORK_CALLS_EITHER_SIDE
#endif
