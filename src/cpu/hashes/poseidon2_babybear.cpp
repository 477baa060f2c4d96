#include "cpu/hashes/compile.hpp"
#include "hashes/poseidon2.hpp"

namespace merklize::cpu {

template const detail::LaneTables& built_in_lanes<Hash::poseidon2_babybear>();
template const detail::LaneTables& built_in_lanes<Hash::poseidon2_babybear_24>();
template const detail::LaneTables& built_in_lanes<Hash::poseidon2_risc0>();

}  // namespace merklize::cpu
