// The two directions of a sort.
#pragma once

namespace tilework {

enum class SortDirection { ascending, descending };

/// Equal keys keep their order, and NaNs come last, in both directions.
inline constexpr SortDirection ascending = SortDirection::ascending;
inline constexpr SortDirection descending = SortDirection::descending;

}  // namespace tilework
