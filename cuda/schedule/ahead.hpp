// Which layers have their rows hashed ahead of the tiles, and how that launch shares them out.
#pragma once

#include <optional>

#include "merklize/detail/gpu/ahead_job.hpp"
#include "plan/feed.hpp"
#include "schedule/launches.hpp"
#include "schedule/layers.hpp"

namespace merklize::gpu {

struct AheadLaunch {
  detail::AheadJob job;
  Grid grid;
  /// Bit i is set if it takes layer i.
  u64 layers;
};

/// `offered` has a bit for each layer that it may take. It gives nothing if the tiles do as well alone.
std::optional<AheadLaunch> plan_ahead(const Layers& layers, const Feed& feed, u64 offered, const Target& target);

}  // namespace merklize::gpu
