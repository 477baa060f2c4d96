// Openings in memory that the library allocates, in the current context.
#pragma once

#include "merklize/gpu.hpp"

namespace merklize::gpu {

/// As `prove`, with memory from `resource`.
Proof prove_with(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> host_positions, u64 tree,
                 cudaStream_t stream, const MemoryResource& resource);

}  // namespace merklize::gpu
