// Which layers go to the kernel for rows ahead, and how that launch shares them out.
#pragma once

#include <optional>

#include "plan/feed.hpp"
#include "schedule/layers.hpp"
#include "schedule/rows_launch.hpp"

namespace merklize::gpu {

/// `offered` has a bit for each layer that it may take. It gives nothing if the tiles do as well alone.
std::optional<RowsLaunch> plan_ahead(const Layers& layers, const Feed& feed, u64 offered, const Target& target);

}  // namespace merklize::gpu
