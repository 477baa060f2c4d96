// The types of all the built-in hashes.
#pragma once

#include "hashes/blake2.hpp"
#include "hashes/blake3.hpp"
#include "hashes/keccak.hpp"
#include "hashes/poseidon2.hpp"
#include "hashes/sha256.hpp"

namespace merklize {

/// Calls `visit.operator()<H>()` with the type of a built-in hash.
template <class Visit>
void with_type_of(Hash hash, const Visit& visit) {
  for_each_built_in([&]<Hash Id> {
    if (Id == hash) visit.template operator()<typename BuiltIn<Id>::Type>();
    return 0;
  });
}

}  // namespace merklize
