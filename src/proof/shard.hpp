// The checks of a tree that is built a range of leaves at a time.
#pragma once

#include "merklize/shard.hpp"

namespace merklize {

/// Throws unless the scheme's trees can be built in shards, or in a stream.
void check_has_shards(const Scheme& scheme);
void check_streams(const Scheme& scheme);

/// Throws unless the shard, and any opening of it, are of this scheme and of its own range.
void check_shard_rules(const Shard& shard, const Scheme& scheme);

}  // namespace merklize
