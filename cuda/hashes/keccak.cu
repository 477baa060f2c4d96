#include "hashes/compile.cuh"
#include "hashes/keccak.hpp"

namespace merklize::gpu {

template const detail::KernelTable& built_in_kernels<Hash::keccak256>();
template const detail::KernelTable& built_in_kernels<Hash::sha3_256>();
template const detail::KernelTable& built_in_kernels<Hash::shake128>();
template const detail::KernelTable& built_in_kernels<Hash::keccak_u64>();

}  // namespace merklize::gpu
