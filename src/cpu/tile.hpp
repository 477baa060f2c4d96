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
  /// A task takes this many tiles, spread evenly over the layer: under bit reversal their rows are neighbours. Above
  /// one, it and the number of nodes are powers of two.
  u64 bundled_tiles = 1;
};

/// What a blueprint's tiles read, which threads share. The blueprint and the feed must outlive it.
struct TileInput {
  /// Leaves go on from `from`. Without that, shared prefixes are hashed again.
  TileInput(const detail::Blueprint& of, const Feed& rows, const detail::Resumed& from = {});

  const detail::Blueprint& blueprint;
  const Feed& feed;
  detail::Resumed resumed;
  /// By layer.
  std::vector<LayerRows> layers;
};

class TileBuilder {
 public:
  TileBuilder(const TileInput& input, const LaneHasher& hasher) : input_(input), hasher_(hasher) {}

  /// Builds the tile, and those that the pass bundles with it. `nodes` are those of `tree`.
  void build(const Pass& pass, u64 tree, u64 first_tile, u8* nodes);

  /// The nodes that the last tile had in a layer that is not stored.
  [[nodiscard]] const u8* dropped(unsigned layer) const { return dropped_[layer]; }

 private:
  /// `number` is the tile's in its bundle.
  void build_one(const Pass& pass, u64 tree, u64 tile, u64 number, u8* nodes);
  void hash_rows(unsigned layer, u64 tree, const RowRuns& runs, u8* to) const;
  void make_parents(const detail::Step& step, const u8* children, u64 first, u64 count, u8* to) const;
  [[nodiscard]] bool has_rows(unsigned layer) const { return input_.feed.message(layer).segments > 0; }

  const TileInput& input_;
  const detail::Blueprint& blueprint_ = input_.blueprint;
  const LaneHasher& hasher_;
  Bytes room_;
  /// For each step of the pass, the digests of the bundle's rows. The leaves of a lone tile go straight to their place.
  std::vector<Bytes> row_digests_;
  std::array<const u8*, max_dropped_layers> dropped_{};
};

}  // namespace merklize::cpu
