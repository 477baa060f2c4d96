// Turns a pass of a blueprint into the job of a tile or summit kernel.
#pragma once

#include "schedule/passes.hpp"

namespace merklize::gpu {

struct TileLaunch {
  detail::TileJob job;
  u64 tiles;
  u32 threads;
  u32 shared_bytes;

  [[nodiscard]] Grid grid() const { return {tiles, job.end_tree - job.first_tree, threads, shared_bytes}; }
};

/// For all the blueprint's trees. `input` is the layer below the pass, if there is one.
TileLaunch describe_pass(const Layers& layers, const Pass& pass, const LayerInput& input);
detail::SummitJob describe_summit(const Layers& layers, const Pass& pass, const LayerInput& input);

}  // namespace merklize::gpu
