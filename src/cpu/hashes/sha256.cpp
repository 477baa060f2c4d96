#include "hashes/sha256.hpp"

#include "cpu/hashes/compile.hpp"

namespace merklize::cpu {

template const detail::LaneTables& built_in_lanes<Hash::sha256>();

}  // namespace merklize::cpu
