// How a plan's steps are cut into launches. Every choice gives the same nodes.
#pragma once

#include "merklize/plan.hpp"
#include "rows/feed.hpp"

namespace merklize::gpu {

/// Steps `first` up to `first + steps` in one launch, in tiles of `width` nodes of the first.
struct Pass {
  unsigned first = 0;
  unsigned steps = 1;
  u32 width = 0;
  /// It has too few nodes to fill the card, stores them all, and reads no rows.
  bool is_summit = false;
};

/// The launch that begins at step `first`. It ends on a stored layer.
Pass choose_pass(const Plan& plan, const Feed& feed, unsigned first, unsigned multiprocessors);

}  // namespace merklize::gpu
