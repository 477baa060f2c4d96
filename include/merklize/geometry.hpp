// Where the nodes of a tree are: plain arithmetic, which knows nothing of hashes or memory.
#pragma once

#include "merklize/detail/base.hpp"

namespace merklize {

/// What becomes of a node with no partner.
enum class OddNode : u8 {
  promoted,           ///< it moves up unchanged
  padded,             ///< it is paired with a digest of zeros
  none_above_leaves,  ///< just enough leaves pair up to leave a power of two; the rest come first in layer 1
};

/// The least d for which 2^d is at least `count`.
MERKLIZE_INLINE unsigned ceil_log2(u64 count) {
  if (count <= 1) return 0;
#ifdef __CUDA_ARCH__
  return 64 - __clzll(static_cast<long long>(count - 1));
#else
  return 64 - static_cast<unsigned>(__builtin_clzll(count - 1));
#endif
}

namespace detail {

/// The row that leaf `leaf` takes from a matrix 2^lift times shorter than the tree, whose rows repeat in pairs.
MERKLIZE_INLINE u64 lifted_row(u64 leaf, unsigned lift) { return (leaf >> lift & ~u64{1}) | (leaf & 1); }

/// The first leaf that takes this row: the inverse of `lifted_row`.
MERKLIZE_INLINE u64 first_leaf_of_row(u64 row, unsigned lift) { return (row & ~u64{1}) << lift | (row & 1); }

}  // namespace detail

/// Layer 0 holds the digests of the leaves, and layer `top` is the root or the cap.
struct Geometry {
  u64 leaves = 0;
  unsigned top = 0;
  OddNode odd_node = OddNode::promoted;

  /// The nodes of a layer, without padding.
  [[nodiscard]] MERKLIZE_INLINE u64 nodes(unsigned layer) const {
    if (layer == 0 || leaves == 0) return leaves;
    const u64 halved = ((leaves - 1) >> (layer - 1) >> 1) + 1;
    return odd_node == OddNode::none_above_leaves ? u64{1} << ceil_log2(halved) : halved;
  }

  /// Whether a digest of zeros follows the layer's nodes.
  [[nodiscard]] MERKLIZE_INLINE bool is_padded(unsigned layer) const {
    return odd_node == OddNode::padded && nodes(layer) % 2 == 1 && nodes(layer) > 1;
  }

  [[nodiscard]] MERKLIZE_INLINE u64 padded_nodes(unsigned layer) const {
    return nodes(layer) + (is_padded(layer) ? 1 : 0);
  }

  /// The nodes at the start of layer 1 that are leaves, moved up.
  [[nodiscard]] MERKLIZE_INLINE u64 shallow_leaves() const {
    return odd_node == OddNode::none_above_leaves && leaves > 1 ? 2 * nodes(1) - leaves : 0;
  }

  /// Whether node `index` is hashed with node `index ^ 1`, which may be padding.
  [[nodiscard]] MERKLIZE_INLINE bool has_sibling(unsigned layer, u64 index) const {
    if (odd_node == OddNode::padded) return true;
    return (index | 1) < nodes(layer) - (layer == 0 ? shallow_leaves() : 0);
  }

  [[nodiscard]] MERKLIZE_INLINE u64 parent(unsigned layer, u64 index) const {
    const u64 shallow = layer == 0 ? shallow_leaves() : 0;
    if (shallow == 0) return index / 2;
    const u64 deep = leaves - shallow;
    return index < deep ? shallow + index / 2 : index - deep;
  }

  /// The node of `layer` that lies on the path of leaf `position`.
  [[nodiscard]] MERKLIZE_INLINE u64 ancestor(u64 position, unsigned layer) const {
    return layer == 0 ? position : parent(0, position) >> (layer - 1);
  }

  static constexpr u64 no_sibling = ~u64{0};

  /// The node that the path of leaf `position` shows for `layer`, or `no_sibling` if it shows zeros there: for a node
  /// that moves up alone, or is paired with padding.
  [[nodiscard]] MERKLIZE_INLINE u64 sibling(u64 position, unsigned layer) const {
    const u64 index = ancestor(position, layer);
    return has_sibling(layer, index) && (index ^ 1) != nodes(layer) ? index ^ 1 : no_sibling;
  }
};

}  // namespace merklize
