#include "hashes/keccak.hpp"

#include "lanes/hashes/compile.hpp"

namespace merklize::cpu {

template const detail::LaneTables& built_in_lanes<Hash::keccak256>();
template const detail::LaneTables& built_in_lanes<Hash::sha3_256>();
template const detail::LaneTables& built_in_lanes<Hash::shake128>();
template const detail::LaneTables& built_in_lanes<Hash::keccak_u64>();

}  // namespace merklize::cpu
