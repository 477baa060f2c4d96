// How a blueprint's steps are cut into launches.
#pragma once

#include "plan/feed.hpp"
#include "schedule/launches.hpp"
#include "schedule/layers.hpp"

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
  /// Bit i is set if the rows of its layer i were hashed ahead.
  u32 hashed_ahead = 0;

  [[nodiscard]] bool was_hashed_ahead(unsigned step) const { return (hashed_ahead >> step & 1) != 0; }
};

/// The launch that begins at step `first`, and ends on a layer that has a place. `hashed_ahead` has a bit for each
/// layer.
Pass choose_pass(const Layers& layers, const Feed& feed, unsigned first, u64 hashed_ahead, const Target& target);

/// Whether one of the two kernels for a single plain matrix can read the leaves.
bool has_plain_leaves(const Feed& feed, const Target& target);

/// Whether long leaves are so few that each should have a block, and not a thread.
bool shares_long_leaves(const Layers& layers, const Target& target);
/// The threads of that block.
u32 threads_for_long_rows(u64 rows, const Target& target);

}  // namespace merklize::gpu
