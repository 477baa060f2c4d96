// Which layers go to the kernels for folded leaves.
#pragma once

#include <optional>
#include <variant>

#include "merklize/detail/gpu/folded_chunks_job.hpp"
#include "plan/feed.hpp"
#include "schedule/launches.hpp"
#include "schedule/layers.hpp"

namespace merklize::gpu {

struct FoldedLaunch {
  std::variant<detail::FoldedJob, detail::FoldedChunksJob> job;
  Grid grid;
};

/// For a layer that has a message. Nothing if its leaves are not folded, or if other kernels do as well. For
/// layer 0, the launch makes the first layer that has a place.
std::optional<FoldedLaunch> plan_folded(const Layers& layers, const Feed& feed, unsigned layer, const Target& target);

}  // namespace merklize::gpu
