// Finds the operations of a hash for the vectors of this processor.
#pragma once

#include "merklize/cpu.hpp"
#include "merklize/detail/cpu/lane_job.hpp"

namespace merklize::cpu {

/// Compiled in hashes/.
template <Hash Id>
const detail::LaneTables& built_in_lanes();
const detail::LaneTable& lanes_on_sha_instructions();

/// Null if a user's hash was not compiled for lanes. Throws if this processor lacks the vectors.
const detail::LaneTable* find_lane_table(const HashFunction& function, Vectors vectors);
/// Throws in place of null.
const detail::LaneTable& lane_table_of(const HashFunction& function, Vectors vectors);

}  // namespace merklize::cpu
