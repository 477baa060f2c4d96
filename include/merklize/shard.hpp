// A tree built in parts, on any GPUs or machines, under a scheme whose rules split.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "merklize/proof.hpp"

namespace merklize {

struct LeafRange {
  u64 first = 0;
  u64 count = 0;

  bool operator==(const LeafRange&) const = default;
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
Committed merge(const Scheme& scheme, u64 leaves, std::span<const Shard> shards);

}  // namespace merklize
