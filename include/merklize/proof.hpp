// What a builder hands to a verifier.
#pragma once

#include <optional>
#include <vector>

#include "merklize/bytes.hpp"
#include "merklize/scheme.hpp"
#include "merklize/shape.hpp"

namespace merklize {

/// What a verifier trusts. None of it may come from the proof.
struct Commitment {
  Scheme scheme;
  /// May be empty, or a `count_of_leaves`, as far as `scheme.rules().needs` allows.
  Shape shape;
  /// The root, or the digests of the cap joined.
  Bytes root;

  friend bool operator==(const Commitment& a, const Commitment& b) {
    return a.scheme == b.scheme && a.shape == b.shape && a.root == b.root;
  }
  friend bool operator!=(const Commitment& a, const Commitment& b) { return !(a == b); }
};

/// What a verifier does not trust.
struct Proof {
  /// Compared with the commitment's, so that a mix-up gets a plain message. They choose nothing.
  Format format = Format::counted;
  Hash hash = Hash::blake3;
  u64 leaf_count = 0;
  /// Builders write them distinct and ascending. A verifier takes any order, and repeats that agree.
  std::vector<u64> indices = {};
  /// For each index, its bytes before hashing: the opened row of each matrix, joined in the caller's order.
  std::vector<Bytes> leaves = {};
  /// Digests, joined: from the bottom layer up and from left to right, every partner that the leaves do not imply.
  Bytes siblings = {};
  /// Under `openzeppelin`: for each hashing, whether both children are implied. One leaf may do without.
  std::optional<std::vector<bool>> proof_flags = {};
  /// Under `winterfell`: the siblings as its BatchMerkleProof serialises them.
  std::optional<Bytes> batch_proof = {};

  friend bool operator==(const Proof& a, const Proof& b) {
    return a.format == b.format && a.hash == b.hash && a.leaf_count == b.leaf_count && a.indices == b.indices &&
           a.leaves == b.leaves && a.siblings == b.siblings && a.proof_flags == b.proof_flags &&
           a.batch_proof == b.batch_proof;
  }
  friend bool operator!=(const Proof& a, const Proof& b) { return !(a == b); }
};

}  // namespace merklize
