// The launches that hash rows ahead of the tiles, and how they share the card.
#pragma once

#include <vector>

#include "plan/feed.hpp"
#include "schedule/layers.hpp"
#include "schedule/rows_launch.hpp"

namespace merklize::gpu {

/// In the order of launching. They overlap, so that the card does not run empty between one layer's rows and the next.
std::vector<RowsLaunch> plan_side_by_side(const Layers& layers, const Feed& feed, const Target& target);

}  // namespace merklize::gpu
