// All that steers a compiler: inlining, unrolling, vectorising, and the instructions that it may
// use.
#pragma once

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define TILEWORK_ON_DEVICE
#endif

// For host functions, whatever the application's optimisation level. A row loop has all that it
// calls inlined, and is compiled once for all its callers.
#define TILEWORK_HOST_INLINE __attribute__((always_inline)) inline
#define TILEWORK_NO_INLINE __attribute__((noinline))
#define TILEWORK_ROW_LOOP __attribute__((noinline, flatten))

// For host functions that refuse a call or set something up, and so should be quick to compile.
#define TILEWORK_RARELY_CALLED __attribute__((noinline, cold))

// A call on a GPU needs a stack in its memory.
#ifdef TILEWORK_ON_DEVICE
#define TILEWORK_INLINE_ON_DEVICE __attribute__((always_inline))
#else
#define TILEWORK_INLINE_ON_DEVICE
#endif

// TILEWORK_UNROLL goes before a loop of constant length whose arrays must stay in a GPU's
// registers, and TILEWORK_NO_UNROLL before one that unrolling would only make longer.
#ifdef TILEWORK_ON_DEVICE
#define TILEWORK_UNROLL _Pragma("unroll")
#define TILEWORK_NO_UNROLL _Pragma("unroll 1")
#else
#define TILEWORK_UNROLL
#define TILEWORK_NO_UNROLL
#endif

// TILEWORK_UNROLL_TAPS goes before a short loop of constant length inside one that a CPU must
// vectorise. TILEWORK_UNROLL_IN_PART goes before one that walks memory, which AMD's cores do a
// tenth more slowly if it is unrolled in full. TILEWORK_KEEP_AS_LOOP goes before a short one that
// GCC would otherwise unroll before it could vectorise it.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define TILEWORK_UNROLL_TAPS _Pragma("GCC unroll 16")
#define TILEWORK_UNROLL_IN_PART _Pragma("GCC unroll 4")
#define TILEWORK_KEEP_AS_LOOP _Pragma("GCC unroll 4")
#else
#define TILEWORK_UNROLL_TAPS TILEWORK_UNROLL
#define TILEWORK_UNROLL_IN_PART
#define TILEWORK_KEEP_AS_LOOP
#endif

// Goes before a loop in which no iteration touches what another one writes. Unlike `restrict`, it
// allows an array to be both read and written.
#if defined(TILEWORK_ON_DEVICE)
#define TILEWORK_INDEPENDENT_ITERATIONS
#elif defined(__clang__)
#define TILEWORK_INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#else
#define TILEWORK_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

// These surround such loops. Clang also takes the hint as a demand, and would warn where a user's
// function has no vector form.
#ifdef __clang__
#define TILEWORK_BEGIN_VECTOR_LOOPS \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wpass-failed\"")
#define TILEWORK_END_VECTOR_LOOPS _Pragma("clang diagnostic pop")
#else
#define TILEWORK_BEGIN_VECTOR_LOOPS
#define TILEWORK_END_VECTOR_LOOPS
#endif

// These surround the tuned CPU executors. On x86-64 they always use AVX2 and FMA, so an application
// needs no flags to get their speed, and files with different flags agree on their types. Code that
// a user's functor calls must stand outside, since it could not be inlined there.
#if !defined(__x86_64__) || (defined(__AVX2__) && defined(__FMA__))
#define TILEWORK_BEGIN_CPU_CODE TILEWORK_BEGIN_VECTOR_LOOPS
#define TILEWORK_END_CPU_CODE TILEWORK_END_VECTOR_LOOPS
#elif defined(__clang__)
#define TILEWORK_CPU_MAY_LACK_VECTORS
#define TILEWORK_BEGIN_CPU_CODE \
  TILEWORK_BEGIN_VECTOR_LOOPS   \
  _Pragma(                      \
      "clang attribute push(__attribute__((target(\"avx2,fma,bmi,bmi2\"))), apply_to = function)")
#define TILEWORK_END_CPU_CODE _Pragma("clang attribute pop") TILEWORK_END_VECTOR_LOOPS
#else
#define TILEWORK_CPU_MAY_LACK_VECTORS
#define TILEWORK_BEGIN_CPU_CODE \
  _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,fma,bmi,bmi2\")")
#define TILEWORK_END_CPU_CODE _Pragma("GCC pop_options")
#endif

// Goes before a member, which AMD's compiler would keep on the stack if it is empty. With the same
// attribute nvcc 13 gives an array of such structs too little memory.
#ifdef __HIP__
#define TILEWORK_MAY_BE_EMPTY [[no_unique_address]]
#else
#define TILEWORK_MAY_BE_EMPTY
#endif

// Opens a block whose products must not be regrouped, as Intel's compiler does by default.
#if defined(__clang__) && !defined(__NVCC__)
#define TILEWORK_KEEP_GROUPING _Pragma("clang fp reassociate(off)")
#else
#define TILEWORK_KEEP_GROUPING
#endif

// Goes before a template for both host and device that host code may give a host-only function.
#if defined(__NVCC__)
#define TILEWORK_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define TILEWORK_CALLS_EITHER_SIDE
#endif

namespace tilework::detail {

/// Whether the compiler was told that there are no NaNs, as by -ffast-math.
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
constexpr bool assumes_finite = true;
#else
constexpr bool assumes_finite = false;
#endif

/// Hides an integer's value from a CPU's compiler.
template <class Integer>
TILEWORK_HOST_INLINE void make_opaque(Integer& value) {
  asm("" : "+r"(value));
}

/// Keeps a CPU's compiler from vectorising the loop around it, or merging its iterations.
TILEWORK_HOST_INLINE void keep_iterations_apart() { asm volatile(""); }

}  // namespace tilework::detail
