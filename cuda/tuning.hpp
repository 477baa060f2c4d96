// How a plan's steps are cut into launches. Every choice gives the same nodes.
#pragma once

#include "merklize/plan.hpp"

namespace merklize::gpu {

/// Steps `first` up to `first + steps` in one launch, in tiles of `width` nodes of the first.
struct Pass {
  unsigned first = 0;
  unsigned steps = 1;
  u32 width = 0;
  unsigned threads = 0;
};

/// The launch that begins at step `first`. It ends on a stored layer.
Pass choose_pass(const Plan& plan, unsigned first, unsigned multiprocessors);

/// A launch of one step.
Pass single_step();

}  // namespace merklize::gpu
