// A tree built in parts, on any GPUs or machines. Every scheme but `openzeppelin` allows it, if its matrices are
// equally tall and its leaves are not sorted.
#pragma once

#include <optional>
#include <vector>

#include "merklize/proof.hpp"

namespace merklize {

struct LeafRange {
  u64 first = 0;
  u64 count = 0;

  friend bool operator==(const LeafRange& a, const LeafRange& b) { return a.first == b.first && a.count == b.count; }
  friend bool operator!=(const LeafRange& a, const LeafRange& b) { return !(a == b); }
};

/// The subtree over a range of leaves that begins at a multiple of its size rounded up to a power of two. Only a
/// tree's last shard may be other than a power of two.
struct Shard {
  /// The rules of the whole tree.
  Scheme scheme;
  LeafRange range;
  /// The root of the range under `scheme.unsealed()`.
  Bytes top;
  /// A proof under the same rules, whose indices count from the start of the range.
  std::optional<Proof> opening = {};
  /// Its last leaf is a chunk that falls short, as only a tree's last may. `build_shard` sets this.
  bool ends_short = false;
};

/// A commitment, and a proof if any leaf was opened.
struct Committed {
  Commitment commitment;
  std::optional<Proof> proof;
};

/// Cuts a tree into shards for `parts` builders, which get runs of them that are about equally long. With few
/// leaves, some get none.
std::vector<std::vector<LeafRange>> split(const Scheme& scheme, u64 leaves, unsigned parts);

/// Joins shards, in any order, into the commitment that one builder would give, and their openings into one proof.
/// Throws on a gap, an overlap, other rules, or a shard that is misaligned, cut short or reaches above the cap.
Committed merge(const Scheme& scheme, u64 leaves, Span<const Shard> shards);
/// The same for a scheme whose verifier needs the whole tree's shape. It also throws if an opened leaf does not fit it.
Committed merge(const Scheme& scheme, const Shape& shape, Span<const Shard> shards);

}  // namespace merklize
