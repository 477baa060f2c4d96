// Turns a pass of a blueprint into the job of a tile or summit kernel.
#pragma once

#include "schedule/tuning.hpp"

namespace merklize::gpu {

/// Where a layer lies, for the first tree and each next one.
struct LayerMemory {
  const u8* start = nullptr;
  i64 tree_stride = 0;
};

struct TileLaunch {
  detail::TileJob job;
  u64 tiles;
  u32 threads;
  u32 shared_bytes;

  [[nodiscard]] Grid grid() const { return {tiles, job.end_tree - job.first_tree, threads, shared_bytes}; }
};

/// For all the blueprint's trees. `input` is the layer below the pass, if there is one.
TileLaunch describe_pass(const detail::Blueprint& blueprint, const Pass& pass, const LayerMemory& input, u8* nodes);
detail::SummitJob describe_summit(const detail::Blueprint& blueprint, const Pass& pass, const LayerMemory& input,
                                  u8* nodes);

}  // namespace merklize::gpu
