#include "hashes/poseidon2.hpp"
#include "lanes/hashes/compile.hpp"

namespace merklize::cpu {

template const detail::LaneTables& built_in_lanes<Hash::poseidon2_koalabear>();
template const detail::LaneTables& built_in_lanes<Hash::poseidon2_koalabear_24>();
template const detail::LaneTables& built_in_lanes<Hash::poseidon2_sp1>();

}  // namespace merklize::cpu
