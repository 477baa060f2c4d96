// Finds the operations of a hash for the vectors of this processor.
#pragma once

#include "merklize/cpu.hpp"
#include "merklize/detail/cpu/lane_job.hpp"

namespace merklize::cpu {

/// Compiled in hashes/.
template <Hash Id>
const detail::LaneTables& built_in_lanes();

/// Throws if this processor lacks the vectors, or a user's hash was not compiled for lanes.
const detail::LaneTable& lane_table_of(const HashFunction& function, Vectors vectors);

}  // namespace merklize::cpu
