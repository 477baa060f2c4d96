// Joins subtrees that arrive from left to right, and keeps only those that still wait for a sibling.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "merklize/shard.hpp"
#include "rules/digests.hpp"

namespace merklize {

/// Opened leaves, and at least the siblings that they need, numbered as in the whole tree.
struct OpenedLeaves {
  std::vector<u64> positions;
  std::vector<Bytes> leaves;
  /// By layer and index. Padding may be left out.
  std::map<std::pair<unsigned, u64>, Digest> siblings;
};

/// An aligned range of leaves, built up to some layer.
struct Part {
  LeafRange range;
  unsigned layer = 0;
  /// The range's nodes in that layer, joined.
  Bytes nodes;
  /// With siblings up to that layer.
  OpenedLeaves opened = {};
};

class Frontier {
 public:
  /// The scheme has shards, and the tree will have at least `least_leaves`.
  explicit Frontier(Scheme scheme, u64 least_leaves = 0) : scheme_(std::move(scheme)), least_leaves_(least_leaves) {}

  /// The highest layer that is sure not to be above the cap, in a tree of at least `leaves`.
  [[nodiscard]] unsigned ceiling(u64 leaves) const;
  [[nodiscard]] u64 leaves() const { return leaves_; }

  /// The part begins where the last one ended, and does not reach above the ceiling.
  void add(Part part);
  /// The shape is that of all the parts.
  Committed finish(const Shape& shape);

 private:
  struct Node {
    u64 index;
    Digest digest;
    bool is_opened;
  };

  /// Pairs off the nodes of a layer. An odd one is left waiting.
  void pair_off(unsigned layer);

  Scheme scheme_;
  u64 least_leaves_;
  u64 leaves_ = 0;
  std::vector<std::vector<Node>> layers_{65};
  OpenedLeaves opened_;
};

}  // namespace merklize
