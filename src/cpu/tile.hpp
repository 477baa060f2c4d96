// Follows a plan over one subtree, on one thread.
#pragma once

#include <vector>

#include "cpu/batch_hasher.hpp"

namespace merklize::cpu {

/// Layers `first` to `last`, built a tile at a time. A tile has up to `width` nodes in the first of them.
struct Pass {
  unsigned first = 0;
  unsigned last = 0;
  u64 width = 0;
};

class TileBuilder {
 public:
  TileBuilder(const Plan& plan, const Feed& feed, const BatchHasher& hasher)
      : plan_(plan), feed_(feed), hasher_(hasher) {}

  /// `nodes` and `scratch` are those of `tree`. Without scratch, shared prefixes are hashed again.
  void build(const Pass& pass, u64 tree, u64 tile, u8* nodes, const u8* scratch);

  /// The nodes that the last tile had in a layer that is not stored.
  [[nodiscard]] const u8* dropped(unsigned layer) const { return dropped_[layer]; }

 private:
  void make_parents(const Step& step, const u8* children, u64 first, u64 count, u8* to) const;

  const Plan& plan_;
  const Feed& feed_;
  const BatchHasher& hasher_;
  Bytes room_;
  Bytes injected_;
  std::array<const u8*, max_dropped_layers> dropped_{};
};

}  // namespace merklize::cpu
