#pragma once

#include "merklize/gpu.hpp"
#include "plan/feed.hpp"

namespace merklize::gpu {

/// What `build_async` does once its arguments have been checked, in the current context.
void enqueue_build(const detail::Blueprint& blueprint, const Feed& feed, u8* nodes, u8* scratch, cudaStream_t stream);

}  // namespace merklize::gpu
