#include "hashes/blake3.hpp"
#include "hashes/compile.cuh"

namespace merklize::gpu {

template const detail::KernelTable& built_in_kernels<Hash::blake3>();
template const detail::KernelTable& built_in_kernels<Hash::blake3_192>();

}  // namespace merklize::gpu
