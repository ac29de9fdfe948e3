// What microscopy programs note in a TIFF file about the planes that it holds.
#pragma once

#include "page.hpp"

namespace tilework::io::detail {

/// Throws if the notes in the current directory, which is the `first` of so many `pages`, say that
/// these are not all the planes of one axis.
void require_plain_stack(const TiffFile& file, const TiffPage& first, std::size_t pages);

}  // namespace tilework::io::detail
