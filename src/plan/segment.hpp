// The one classification of a source. Every shortcut of either builder goes by its result.
#pragma once

#include "merklize/detail/rows/segment.hpp"

namespace merklize {

/// `position` is the matrix's place in its message after any tag, and `lift` is as in a Segment.
detail::Segment make_segment(const Matrix& matrix, u64 position = 0, unsigned lift = 0, u32 tag_bytes = 0);

/// The bytes that some trees of a matrix lie within, as offsets from its data. Not for a column table. For ragged rows,
/// it is their whole view.
struct Reach {
  __int128 first;
  __int128 end;
};
Reach reach_of(const Matrix& matrix, u64 trees);

}  // namespace merklize
