// Which layers go to the kernels for folded leaves.
#pragma once

#include <optional>
#include <variant>

#include "merklize/detail/gpu/folded_job.hpp"
#include "plan/feed.hpp"
#include "schedule/launches.hpp"
#include "schedule/layers.hpp"

namespace merklize::gpu {

struct FoldedLaunch {
  detail::Kernel kernel;
  std::variant<detail::FoldedJob, detail::FoldedChunksJob> job;
  Grid grid;
};

/// For a layer that can be hashed ahead. Nothing if its leaves are not folded, or if other kernels do as well.
std::optional<FoldedLaunch> plan_folded(const Layers& layers, const Feed& feed, unsigned layer, const Target& target);

}  // namespace merklize::gpu
