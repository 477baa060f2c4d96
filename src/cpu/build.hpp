#pragma once

#include "merklize/cpu.hpp"
#include "plan/feed.hpp"

namespace merklize::cpu {

/// What `build` does once its arguments have been checked.
void follow(const detail::Blueprint& blueprint, const Feed& feed, u8* nodes, u8* scratch, const Options& options);

}  // namespace merklize::cpu
