// Turns a pass of a plan into a launch of the tile kernel that suits its rows.
#pragma once

#include "jobs.hpp"
#include "rows/feed.hpp"
#include "tuning.hpp"

namespace merklize::gpu {

/// Where a layer lies, for the first tree and each next one.
struct LayerMemory {
  const u8* start = nullptr;
  i64 tree_stride = 0;
};

/// For all the plan's trees. `input` is the layer below the pass, if there is one.
TileLaunch describe_pass(const Plan& plan, const Pass& pass, const LayerMemory& input, u8* nodes);
/// One layer of plain pairs, outside any plan.
TileLaunch describe_layer(const u8* children, u8* output, u64 parents, u32 digest_bytes);
SummitJob describe_summit(const Plan& plan, const Pass& pass, const LayerMemory& input, u8* nodes);

AnyRows any_rows(const Feed& feed, std::span<const Step> steps);

void launch_with_any_rows(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles,
                          const AnyRows& rows);

/// Picks the fastest kernel that can read the rows of `steps`, which are the pass's.
void launch_pass(Launcher& launcher, const HashFunction& function, const Feed& feed, std::span<const Step> steps,
                 const TileLaunch& tiles, const Resumed& resumed);

}  // namespace merklize::gpu
