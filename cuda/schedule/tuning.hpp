// How a blueprint's steps are cut into launches. Every choice gives the same nodes.
#pragma once

#include "plan/feed.hpp"
#include "schedule/launches.hpp"

namespace merklize::gpu {

/// Steps `first` up to `first + steps` in one launch, in tiles of `width` nodes of the first.
struct Pass {
  unsigned first = 0;
  unsigned steps = 1;
  u32 width = 0;
  /// It has too few nodes to fill the card, stores them all, and reads no rows.
  bool is_summit = false;
  u32 threads = detail::tile_threads;
  /// A warp takes bit-reversed rows that are stored together, and not neighbouring leaves.
  bool is_in_stored_order = false;
};

/// The launch that begins at step `first`. It ends on a stored layer. `hashed_ahead` is as below.
Pass choose_pass(const detail::Blueprint& blueprint, const Feed& feed, unsigned first, u64 hashed_ahead,
                 const Target& target);

/// Bit i is set if the rows of layer i are so few and long that they should be hashed ahead of the tiles.
u64 choose_layers_ahead(const detail::Blueprint& blueprint, const Feed& feed, const Target& target);
/// Sets how many rows of such a layer a block takes, and whether it takes them by chunks.
void share_rows(detail::AheadLayer& layer, const detail::Blueprint& blueprint, const Feed& feed, unsigned number,
                const Target& target);

/// Whether long leaves are so few that each should have a block, and not a thread.
bool shares_long_leaves(const detail::Blueprint& blueprint, const Target& target);
/// The threads of that block.
u32 threads_for_long_rows(u64 rows, const Target& target);

}  // namespace merklize::gpu
