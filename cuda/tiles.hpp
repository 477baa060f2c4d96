// Turns a pass of a plan into a launch of the tile kernel that suits its rows.
#pragma once

#include "jobs.hpp"
#include "rows/feed.hpp"
#include "tuning.hpp"

namespace merklize::gpu {

/// For all the plan's trees, with no input set. Without `nodes`, it stores nothing.
TileLaunch describe_pass(const Plan& plan, const Feed& feed, const Pass& pass, u8* nodes);

AnyRows any_rows(const Feed& feed);

void launch_with_any_rows(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles, const AnyRows& rows);

/// Picks the fastest kernel that can read the pass's rows.
void launch_pass(Launcher& launcher, const HashFunction& function, const Feed& feed, const TileLaunch& tiles, const Resumed& resumed);

}  // namespace merklize::gpu
