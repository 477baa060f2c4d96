// Winterfell's serialisation of a proof's siblings.
#pragma once

#include "merklize/bytes.hpp"
#include "merklize/geometry.hpp"

namespace merklize {

/// `indices` are distinct and ascending, and `siblings` are exactly theirs.
Bytes serialise_batch_proof(const Geometry& geometry, Span<const u64> indices, ByteView siblings,
                            unsigned digest_bytes);

}  // namespace merklize
