// The rules for single leaves, which builders and verifier share. Each check throws InvalidArgument.
#pragma once

#include "merklize/shape.hpp"

namespace merklize {

void check_position(u64 position, u64 leaves);

/// That a leaf, or one matrix's part of it, can be this long.
void check_row_length(const Scheme& scheme, u64 bytes);

/// With sorted pairs, only a count that is a power of two fixes the depth of a leaf. Otherwise a leaf that resembles a
/// pair of digests and an inner node can each pose as the other.
bool may_confuse_pairs(const Scheme& scheme, u64 leaves);
bool has_length_of_pair(const Scheme& scheme, u64 leaf_bytes);
/// It has that length, and a half that does not begin with 12 zero bytes, as no known digest does.
bool resembles_pair(const Scheme& scheme, ByteView leaf);
[[noreturn]] void refuse_leaf_like_pair(const Scheme& scheme, u64 index);

}  // namespace merklize
