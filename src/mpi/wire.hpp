// What ranks send each other, as bytes. All ranks run this code, so what they send is trusted to be whole.
#pragma once

#include <string>

#include "merklize/shard.hpp"

namespace merklize::mpi {

/// What one rank threw.
struct Failure {
  std::string message;
  bool is_bad_argument;
};

/// Each appends.
void put(Bytes& to, u64 number);
void put(Bytes& to, ByteView bytes);
void put(Bytes& to, const Failure& failure);
/// Schemes give the same bytes just if they are equal. The bytes hold any key, so send only their digest.
void put(Bytes& to, const Scheme& scheme);
/// The scheme is left out, since all ranks have agreed on it.
void put(Bytes& to, const Shard& shard);

/// Each removes one from the start of `from`.
Failure take_failure(ByteView& from);
Shard take_shard(ByteView& from, const Scheme& scheme);

}  // namespace merklize::mpi
