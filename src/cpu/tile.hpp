// Follows a blueprint over one subtree, on one thread.
#pragma once

#include <vector>

#include "cpu/lane_hasher.hpp"

namespace merklize::cpu {

/// Steps `first` up to `first + steps`, built a tile at a time. A tile has up to `width` nodes in the first of them.
struct Pass {
  unsigned first = 0;
  unsigned steps = 1;
  u64 width = 0;
};

class TileBuilder {
 public:
  /// Leaves go on from `resumed`. Without that, shared prefixes are hashed again.
  TileBuilder(const detail::Blueprint& blueprint, const Feed& feed, const LaneHasher& hasher,
              const detail::Resumed& resumed = {})
      : blueprint_(blueprint), feed_(feed), hasher_(hasher), resumed_(resumed) {}

  /// `nodes` are those of `tree`.
  void build(const Pass& pass, u64 tree, u64 tile, u8* nodes);

  /// The nodes that the last tile had in a layer that is not stored.
  [[nodiscard]] const u8* dropped(unsigned layer) const { return dropped_[layer]; }

 private:
  void make_leaves(u64 tree, u64 first, u64 count, u8* to) const;
  void make_parents(const detail::Step& step, const u8* children, u64 first, u64 count, u8* to) const;

  const detail::Blueprint& blueprint_;
  const Feed& feed_;
  const LaneHasher& hasher_;
  detail::Resumed resumed_;
  Bytes room_;
  Bytes injected_;
  std::array<const u8*, max_dropped_layers> dropped_{};
};

}  // namespace merklize::cpu
