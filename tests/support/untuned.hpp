// Execution spaces that get the plain executors.
#pragma once

#include <tilework/core/executor.hpp>

namespace tilework::test {

template <bool IsKnown>
struct PlainSpace : Kokkos::DefaultExecutionSpace {};

/// The default backend as one that Tilework has never heard of.
using Untuned = PlainSpace<false>;
/// The same, but if it is a GPU then Tilework knows its runtime, as with HIP.
using UntunedLikeHip = PlainSpace<true>;

}  // namespace tilework::test

template <bool IsKnown>
struct Kokkos::is_execution_space<tilework::test::PlainSpace<IsKnown>> : std::true_type {};

namespace tilework::detail {

template <>
inline constexpr bool is_gpu<test::UntunedLikeHip> = is_gpu<Kokkos::DefaultExecutionSpace>;
template <>
inline constexpr Executor executor_for<test::UntunedLikeHip> = Executor::plain;

}  // namespace tilework::detail
