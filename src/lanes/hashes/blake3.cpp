#include "hashes/blake3.hpp"

#include "lanes/hashes/compile.hpp"

namespace merklize::cpu {

template const detail::LaneTables& built_in_lanes<Hash::blake3>();
template const detail::LaneTables& built_in_lanes<Hash::blake3_192>();

}  // namespace merklize::cpu
