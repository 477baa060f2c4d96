// For the files of this folder, each of which compiles one family of hashes for vector lanes.
#pragma once

#include "hashes/built_in.hpp"
#include "lanes/tables.hpp"
#include "merklize/detail/cpu/lane_tables.hpp"
#include "rules/presets.hpp"

namespace merklize::cpu {

template <Hash Id>
const detail::LaneTables& built_in_lanes() {
  return detail::lane_tables<typename BuiltIn<Id>::Type, features_of(Id)>;
}

}  // namespace merklize::cpu
