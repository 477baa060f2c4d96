// What some proof systems make of a tree's root or cap before it enters their transcript. Both run on this thread,
// and serve verifiers too.
#pragma once

#include "merklize/error.hpp"
#include "merklize/proof.hpp"

namespace merklize {

/// The root above a cap, as RISC Zero folds its top layer. Throws if the commitment is malformed.
Bytes root_of_cap(const Commitment& commitment);

/// SP1's commitment: the parent of the root and of the digest of two field elements, which are log2 of the rows and the
/// number of columns. Throws unless the hash is over a field, there is no cap, and all matrices have one height, which
/// is a power of two.
Bytes sp1_commitment(const Commitment& commitment);

}  // namespace merklize
