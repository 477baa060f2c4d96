// Joins subtrees that arrive from left to right, and keeps only those that still wait for a sibling.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/digests.hpp"
#include "merklize/shard.hpp"

namespace merklize {

/// Throws unless the scheme's trees can be built a range of leaves at a time.
void check_splits(const Scheme& scheme);

/// Throws unless the shard, and any opening of it, are of this scheme and of its own range.
void check_shard_rules(const Shard& shard, const Scheme& scheme);

/// An aligned range of leaves, built up to some layer.
struct Part {
  LeafRange range;
  unsigned layer = 0;
  /// The range's nodes in that layer, joined.
  Bytes nodes;
  /// Leads from leaves, counted from the start of the range, up to those nodes.
  std::optional<Proof> opening;
};

class Frontier {
 public:
  /// The tree will have at least `least_leaves`.
  explicit Frontier(const Scheme& scheme, u64 least_leaves = 0);

  /// The highest layer that is sure not to be above the cap, in a tree of at least `leaves`.
  [[nodiscard]] unsigned ceiling(u64 leaves) const;

  /// The part begins where the last one ended, and does not reach above the ceiling.
  void add(const Part& part);
  Committed finish();

 private:
  struct Node {
    u64 index;
    Digest digest;
    bool is_opened;
  };

  void add_opening(const Part& part, const Proof& opening);
  /// Pairs off the nodes of each layer under `top`. An odd one waits, or moves up if the tree is complete.
  void rise_to(unsigned top, bool is_complete);

  Scheme scheme_;
  u64 least_leaves_;
  std::vector<std::vector<Node>> layers_{65};
  Proof proof_;
  /// By layer and index, which is the order of a proof.
  std::map<std::pair<unsigned, u64>, Digest> siblings_;
};

}  // namespace merklize
