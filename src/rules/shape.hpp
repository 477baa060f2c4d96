#pragma once

#include "merklize/shape.hpp"

namespace merklize {

/// The part of `geometry_of` that needs only the number of leaves.
Geometry geometry_of_count(const Scheme& scheme, u64 leaves);

}  // namespace merklize
