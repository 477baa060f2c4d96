// The two forms in which a verifier is given siblings. Each throws InvalidArgument at its first fault.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "rules/digests.hpp"
#include "support/message.hpp"

namespace merklize {

/// A node whose digest follows from the proof, and one of the opened leaves that lies under it.
struct Known {
  u64 index;
  ByteView leaf;
  /// That leaf's whole path, if it has one.
  ByteView path;
  Digest digest;
  /// While a layer is climbed: which of its pairs hashes to this node, unless the node moves up alone.
  std::optional<std::size_t> pair = {};
};

/// Only those that the leaves do not imply, in the order of climb.hpp.
class PackedSiblings {
 public:
  PackedSiblings(ByteView digests, u64 digest_bytes) : rest_(digests), size_(digest_bytes) {}

  const u8* take(const Known& /*node*/, unsigned /*layer*/) {
    if (rest_.size() < size_) refuse("the proof has too few siblings");
    return std::exchange(rest_, rest_.subspan(size_)).data();
  }

  static void pass_alone(const Known& /*node*/, unsigned /*layer*/) {}
  static void pass_together(const Known& /*left*/, const Known& /*right*/, unsigned /*layer*/) {}

  void check_none_left() const {
    if (!rest_.empty()) refuse("the proof has too many siblings");
  }

 private:
  ByteView rest_;
  u64 size_;
};

/// A digest for each layer of each query. What two paths have in common is hashed once, and compared.
class WholePaths {
 public:
  explicit WholePaths(u64 digest_bytes) : size_(digest_bytes) {}

  [[nodiscard]] const u8* take(const Known& node, unsigned layer) const { return &node.path[layer * size_]; }

  void pass_alone(const Known& node, unsigned layer) const {
    if (shown(node, layer) != Digest{})
      refuse("a path has other than zeros in layer ", layer, ", where it has no sibling");
  }

  void pass_together(const Known& left, const Known& right, unsigned layer) const {
    const u64 above = (layer + 1) * size_;
    if (shown(left, layer) != right.digest || shown(right, layer) != left.digest ||
        !std::ranges::equal(left.path.subspan(above), right.path.subspan(above))) {
      refuse("the leaves and siblings do not lead to the root: two paths that meet in layer ", layer + 1, " disagree");
    }
  }

  static void check_none_left() {}

 private:
  [[nodiscard]] Digest shown(const Known& node, unsigned layer) const { return to_digest({take(node, layer), size_}); }

  u64 size_;
};

}  // namespace merklize
