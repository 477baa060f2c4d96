#include "hashes/blake2.hpp"
#include "hashes/compile.cuh"

namespace merklize::gpu {

template const detail::KernelTable& built_in_kernels<Hash::blake2b_256>();
template const detail::KernelTable& built_in_kernels<Hash::blake2s_256>();
template const detail::KernelTable& built_in_kernels<Hash::blake2s_7r>();

}  // namespace merklize::gpu
