// What ranks send each other, as bytes. All ranks run this code, so what they send is trusted to be whole.
#pragma once

#include "merklize/shard.hpp"

namespace merklize::mpi {

/// Each appends.
void put(Bytes& to, u64 number);
void put(Bytes& to, ByteView bytes);
/// The scheme is left out, since all ranks have agreed on it.
void put(Bytes& to, const Shard& shard);

/// Removes a shard from the start of `from`.
Shard take_shard(ByteView& from, const Scheme& scheme);

}  // namespace merklize::mpi
