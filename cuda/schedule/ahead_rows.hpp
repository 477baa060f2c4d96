// Describes the rows of a layer to the kernel that hashes them ahead of the tiles.
#pragma once

#include <optional>

#include "merklize/detail/gpu/ahead_job.hpp"
#include "plan/feed.hpp"

namespace merklize::gpu {

/// With a thread for each row, and no tasks or output yet. Nothing if that kernel cannot read the rows.
std::optional<detail::AheadLayer> describe_rows(const Feed& feed, unsigned layer, u32 block_bytes);

}  // namespace merklize::gpu
