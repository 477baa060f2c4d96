// The steps that build a tree, and where each node goes. The CPU and GPU builders follow the same plan, and write
// the same bytes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "merklize/matrix.hpp"
#include "merklize/proof.hpp"

namespace merklize {

inline constexpr unsigned max_dropped_layers = 10;
inline constexpr u64 max_built_leaves = u64{1} << 48;
inline constexpr u64 max_trees = u64{1} << 30;
inline constexpr u64 max_queries = u64{1} << 30;
/// The offset of a layer that is not in the node buffer.
inline constexpr u64 not_stored = ~u64{0};

struct PlanOptions {
  /// Store none of the lowest layers, which divides the nodes by 2^dropped_layers. Openings compute them again.
  /// The top layer is always stored.
  unsigned dropped_layers = 0;
  /// Trees of this shape to build in one call. See Matrix::repeated_every.
  u64 trees = 1;
  /// Stop at this layer, and seal nothing: 0 only hashes the leaves. The result is a part, not a commitment.
  std::optional<unsigned> top_layer = {};
};

/// Makes one layer. Offsets count digests from the start of one tree's nodes.
struct Step {
  u64 input = not_stored;
  u64 output = not_stored;
  /// None for layer 0. An odd last one is promoted or padded.
  u64 children = 0;
  u64 nodes = 0;
  /// The matrices hashed into this layer, as a range of Plan::hashing_order.
  unsigned first_matrix = 0;
  unsigned matrices = 0;

  /// Whether the children are exactly what `below` made, so that a subtree can be taken through both at once.
  [[nodiscard]] bool follows(const Step& below) const { return input == below.output && children == below.nodes; }
};

/// The start of a leaf that 2^lift leaves share. It is hashed once, and the state kept in scratch.
struct SharedPrefix {
  unsigned lift = 0;
  u32 bytes = 0;
  /// In digests, from the start of one tree's scratch.
  u64 offset = 0;
};

/// The nodes of one tree, for any host or device code to read. The stored layers lie one after another from the
/// lowest up, each from left to right, as digests with no gaps. A padded layer ends with its digest of zeros, and
/// a sealed root comes last.
struct TreeRef {
  const u8* nodes = nullptr;
  Geometry geometry;
  unsigned first_stored_layer = 0;
  unsigned digest_bytes = 0;

  /// In digests. Layer 1 begins with any shallow leaves, so it then overlaps the end of layer 0.
  [[nodiscard]] MERKLIZE_INLINE u64 layer_offset(unsigned layer) const {
    u64 offset = 0;
    for (unsigned below = first_stored_layer; below < layer; ++below) offset += geometry.padded_nodes(below);
    return layer == 0 ? 0 : offset - geometry.shallow_leaves();
  }

  /// For a layer from `first_stored_layer` to `geometry.top`.
  [[nodiscard]] MERKLIZE_INLINE const u8* node(unsigned layer, u64 index) const {
    return nodes + (layer_offset(layer) + index) * digest_bytes;
  }
};

class Plan {
 public:
  /// Throws if the scheme and the shape make no tree.
  Plan(const Scheme& scheme, Shape shape, const PlanOptions& options = {});

  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] u64 leaves() const { return geometry_.leaves; }
  [[nodiscard]] u64 trees() const { return trees_; }
  [[nodiscard]] unsigned digest_bytes() const { return scheme_.digest_bytes(); }

  /// The size of the node buffer, for all trees. They lie `tree_bytes()` apart.
  [[nodiscard]] u64 node_bytes() const { return trees_ * tree_bytes(); }
  [[nodiscard]] u64 tree_bytes() const { return tree_nodes_ * digest_bytes(); }
  /// Memory that a build uses and an opening does not. It needs no initialising, and is often none.
  [[nodiscard]] u64 scratch_bytes() const { return trees_ * tree_scratch_bytes(); }
  [[nodiscard]] u64 tree_scratch_bytes() const { return scratch_nodes_ * digest_bytes(); }
  /// What an opening writes for each position: the rows, which is any_length if they are ragged, and the path.
  [[nodiscard]] u64 row_bytes() const { return row_bytes_; }
  [[nodiscard]] u64 path_bytes() const { return u64{geometry_.top} * digest_bytes(); }

  /// The root or cap is the last so many bytes of a tree.
  [[nodiscard]] u64 cap_bytes() const {
    return (is_sealed_ ? 1 : geometry_.padded_nodes(geometry_.top)) * digest_bytes();
  }

  /// The part of `nodes` that holds a tree's root or cap, in whatever memory that is.
  [[nodiscard]] ConstBuffer cap(ConstBuffer nodes, u64 tree = 0) const;
  [[nodiscard]] TreeRef ref(ConstBuffer nodes, u64 tree = 0) const;
  /// `host_cap` is a copy of `cap`. Throws if the plan stops short of the root or cap.
  [[nodiscard]] Commitment commitment(ByteView host_cap) const;

  // For builders.

  /// Step i makes layer i. Prehashed leaves that are not stored have a step too, which only reads them.
  [[nodiscard]] std::span<const Step> steps() const { return steps_; }
  /// The indices of the matrices, as their rows enter the tree.
  [[nodiscard]] std::span<const unsigned> hashing_order() const { return hashing_order_; }
  /// Each goes on from the one before, and the leaves from the last.
  [[nodiscard]] std::span<const SharedPrefix> shared_prefixes() const { return shared_prefixes_; }
  /// What is hashed into each node of layer 0.
  [[nodiscard]] u64 leaf_bytes() const;
  [[nodiscard]] unsigned first_stored_layer() const { return first_stored_layer_; }
  /// Whether a last hash makes the root from the top node, or from nothing if there are no leaves.
  [[nodiscard]] bool is_sealed() const { return is_sealed_; }
  /// Whether the leaves are so few and long that the chunks of each should be hashed side by side. If layer 0 is
  /// not stored, scratch has room for it.
  [[nodiscard]] bool has_long_leaves() const { return has_long_leaves_; }

 private:
  void order_matrices();
  void lay_out_nodes();
  void lay_out_scratch();

  Scheme scheme_;
  Shape shape_;
  Geometry geometry_;
  u64 trees_;
  unsigned first_stored_layer_ = 0;
  bool is_sealed_ = false;
  bool has_long_leaves_ = false;
  u64 tree_nodes_ = 0;
  u64 scratch_nodes_ = 0;
  u64 row_bytes_ = 0;
  std::vector<Step> steps_;
  std::vector<unsigned> hashing_order_;
  std::vector<SharedPrefix> shared_prefixes_;
};

/// The leaves to open, in the same kind of memory as the tree. Query q opens leaf `positions[q] >> shift`.
struct Queries {
  Memory<const u64> positions;
  unsigned shift = 0;
  u64 tree = 0;
};

/// Where an opening writes: for each query in order, repeats included, `plan.row_bytes()` and `plan.path_bytes()`.
/// A path has a digest for each layer below the top, which is zeros where the node has no sibling.
struct Openings {
  /// Leave it empty for paths alone. A short last row is followed by zeros.
  Buffer rows = {};
  Buffer paths = {};
  /// One word. It becomes 0 if every position is in range, and otherwise 1 more than the first query that is not.
  /// Such a query reads nothing, and gets zeros.
  Memory<u32> status = {};
};

/// Joins copies of what an opening wrote into a proof, with no repeated position or sibling. `positions` are the
/// leaves that were opened, after any shift.
Proof make_proof(const Plan& plan, std::span<const u64> positions, ByteView rows, ByteView paths);

/// The same for leaves that the caller has gathered, as it must from ragged rows.
Proof make_proof(const Plan& plan, std::span<const u64> positions, std::vector<Bytes> leaves, ByteView paths);

}  // namespace merklize
