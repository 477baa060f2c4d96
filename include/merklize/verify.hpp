// Checks proofs on any CPU, with the standard library alone.
#pragma once

#include <optional>
#include <string>

#include "merklize/error.hpp"
#include "merklize/proof.hpp"

namespace merklize {

/// What a proof has shown about its leaves.
enum class Claim : u8 {
  nothing,             ///< the proof is invalid
  positions,           ///< each is the leaf at its index
  membership,          ///< each is a leaf, somewhere: pairs are sorted
  leaf_or_inner_node,  ///< each is a node, somewhere: pairs are sorted, and prehashed leaves look like nodes
  /// Membership, provided that no other leaf of the tree resembles a pair of digests. Pairs are sorted and the count is
  /// unknown, so such a leaf could pose as an inner node. merklize refuses such a leaf unless the count is a power of
  /// two.
  membership_unless_a_leaf_poses,
};

struct [[nodiscard]] Verdict {
  Claim claim = Claim::nothing;
  /// Why the proof is invalid. Empty for a valid one.
  std::string reason;

  explicit operator bool() const { return claim != Claim::nothing; }
};

/// Throws unless the scheme is allowed, any shape that it needs is there, and the root has the right length. It asks
/// for no count, since a bare path may do without. Call it to tell a wrong call from a wrong proof before there is one.
void check_commitment(const Commitment& commitment);

/// Any proof gets a verdict, and so does a shape that no tree has. Throws only for a commitment whose scheme is
/// not allowed, that lacks the count or shape which its scheme needs, or whose root has the wrong length.
/// Under `counted` and `plain`, a valid proof of up to 32 leaves of one matrix allocates nothing.
Verdict verify(const Commitment& commitment, const Proof& proof);

/// The same for copies of what an opening wrote: equally long rows and whole paths, in the order of `positions`.
/// The commitment needs at least a count, and its whole shape if the last leaf is short.
Verdict verify_paths(const Commitment& commitment, Span<const u64> positions, ByteView rows, ByteView paths);

/// The same for one leaf and its bare authentication path, as a log or a claim page gives it: the siblings that it has,
/// from the leaf up, joined. It needs the index and at least a count, unless pairs are sorted and there is no cap. Then
/// the root is enough, and a count that is given is checked against the path's length.
Verdict verify_path(const Commitment& commitment, std::optional<u64> index, ByteView leaf, ByteView siblings);

}  // namespace merklize
