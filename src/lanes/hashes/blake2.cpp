#include "hashes/blake2.hpp"

#include "lanes/hashes/compile.hpp"

namespace merklize::cpu {

template const detail::LaneTables& built_in_lanes<Hash::blake2b_256>();
template const detail::LaneTables& built_in_lanes<Hash::blake2s_256>();
template const detail::LaneTables& built_in_lanes<Hash::blake2s_7r>();

}  // namespace merklize::cpu
