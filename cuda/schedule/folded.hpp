// Which layers go to the kernels for folded leaves.
#pragma once

#include <optional>

#include "plan/feed.hpp"
#include "schedule/layers.hpp"
#include "schedule/rows_launch.hpp"

namespace merklize::gpu {

/// For a layer that has a message. Nothing if its leaves are not folded, or if other kernels do as well. A launch that
/// `has_company` need not fill the card. For layer 0, the launch makes the first layer that has a place.
std::optional<RowsLaunch> plan_folded(const Layers& layers, const Feed& feed, unsigned layer, bool has_company,
                                      const Target& target);

/// The blocks for each tree with which the job ends soonest on so many multiprocessors.
u32 count_blocks(const detail::FoldedChunksJob& job, u32 multiprocessors);

}  // namespace merklize::gpu
