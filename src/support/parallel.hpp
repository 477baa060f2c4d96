// Work on several threads.
#pragma once

#include <functional>

#include "merklize/detail/base.hpp"

namespace merklize {

/// Calls `work(task, thread)` for each task, starting them in order, on at most `threads` threads, of which this is
/// thread 0. Zero is all that are available. The first exception stops the tasks not yet begun, and is thrown here.
void parallel_for(u64 tasks, unsigned threads, const std::function<void(u64 task, unsigned thread)>& work);

}  // namespace merklize
