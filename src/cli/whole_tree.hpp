// A tree over an input that is held in memory, with its leaves sorted if the reading says so.
#pragma once

#include "cli/devices.hpp"
#include "cli/leaves.hpp"

namespace merklize::cli {

class WholeTree {
 public:
  /// The leaves must outlive it.
  WholeTree(const Scheme& scheme, const Leaves& leaves, bool sorts_leaves, Devices& devices);
  WholeTree(const WholeTree&) = delete;
  WholeTree& operator=(const WholeTree&) = delete;

  [[nodiscard]] const Commitment& commitment() const { return commitment_; }
  [[nodiscard]] u64 leaves() const { return plan_.leaves(); }
  /// Where in the tree a leaf of the input is.
  [[nodiscard]] u64 position(u64 index) const { return positions_.empty() ? index : positions_[index]; }

  /// `indices` count in the input.
  Proof prove(std::span<const u64> indices);

  /// Brings all nodes to the host, where they are then opened, as suits many proofs.
  void fetch_nodes();
  /// After `fetch_nodes`.
  [[nodiscard]] ByteView node(unsigned layer, u64 index) const;
  [[nodiscard]] const Geometry& geometry() const { return plan_.geometry(); }

 private:
  void sort_leaves(const Scheme& scheme);

  const Leaves& leaves_;
  std::unique_ptr<Engine> engine_;
  /// With sorted leaves, the tree is built over their digests.
  Plan plan_;
  std::vector<Matrix> sources_;
  Bytes sorted_digests_;
  std::vector<u64> positions_;
  std::vector<u64> indices_;
  Bytes nodes_;
  Commitment commitment_;
};

}  // namespace merklize::cli
