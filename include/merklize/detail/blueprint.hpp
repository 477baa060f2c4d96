// The part of a plan that only builders read: its steps, and where each puts its nodes. C++17.
#pragma once

#include <optional>
#include <vector>

#include "merklize/detail/rules.hpp"
#include "merklize/scheme.hpp"

namespace merklize::detail {

/// Makes one layer. Offsets count digests from the start of one tree's nodes, and a layer that is not stored has none.
struct Step {
  std::optional<u64> input;
  std::optional<u64> output;
  /// None for layer 0. An odd last one is promoted or padded.
  u64 children = 0;
  u64 nodes = 0;
  /// The matrices hashed into this layer, as a range of Blueprint::hashing_order.
  unsigned first_matrix = 0;
  unsigned matrices = 0;

  /// Whether the children are exactly what `below` made, so that a subtree can be taken through both at once.
  [[nodiscard]] bool follows(const Step& below) const { return input == below.output && children == below.nodes; }
};

/// The first bytes of a leaf, which 2^lift leaves share. They are hashed once, and the state is kept in scratch.
struct SharedPrefix {
  unsigned lift = 0;
  u32 bytes = 0;
  /// In bytes, from the start of one tree's scratch.
  u64 offset = 0;
};

struct Blueprint {
  HashFunction hash;
  unsigned digest_bytes = 0;
  LeafRule leaf_rule = {};
  NodeRule node_rule = NodeRule::ordered;
  Matrices matrices = Matrices::one;
  Geometry geometry = {};
  u64 trees = 1;
  unsigned first_stored_layer = 0;
  /// Layer 0 is in the nodes before the build begins.
  bool has_given_leaves = false;
  /// A last hash makes the root from the top node and the count, or from nothing if there are no leaves.
  bool is_sealed = false;
  bool seals_count = false;
  /// What is hashed into each node of layer 0, which may be `any_length`.
  u64 leaf_bytes = 0;
  /// The leaves have so many chunks that those of one can be hashed side by side.
  bool has_long_leaves = false;
  /// Scratch has room for the dropped layers from this one up, which a builder may do without.
  unsigned first_scratch_layer = 0;
  u64 tree_bytes = 0;
  u64 tree_scratch_bytes = 0;
  /// Step i makes layer i. Prehashed leaves that are not stored have a step too, which only reads them.
  std::vector<Step> steps = {};
  /// The indices of the matrices, as their rows enter the tree.
  std::vector<unsigned> hashing_order = {};
  /// Each prefix continues the one before it, and the leaves continue the last.
  std::vector<SharedPrefix> shared_prefixes = {};
  /// The size of a prefix's state for one row.
  u32 saved_bytes = 0;

  /// Any other scratch only makes a build faster.
  [[nodiscard]] bool requires_scratch() const { return !shared_prefixes.empty(); }
};

}  // namespace merklize::detail
