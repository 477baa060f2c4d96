#include "hashes/poseidon2.hpp"
#include "lanes/hashes/compile.hpp"

namespace merklize::cpu {

template const detail::LaneTables& built_in_lanes<Hash::poseidon2_babybear>();
template const detail::LaneTables& built_in_lanes<Hash::poseidon2_babybear_24>();
template const detail::LaneTables& built_in_lanes<Hash::poseidon2_risc0>();

}  // namespace merklize::cpu
