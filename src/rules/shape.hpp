#pragma once

#include "merklize/shape.hpp"

namespace merklize {

/// The part of `geometry_of` that needs only the number of leaves.
Geometry geometry_of_count(const Scheme& scheme, u64 leaves);

/// The length of what a proof shows for a leaf, or `any_length` if the shape gives no width.
u64 leaf_length(Span<const MatrixShape> shape, u64 index);

}  // namespace merklize
