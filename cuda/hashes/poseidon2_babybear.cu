#include "hashes/compile.cuh"
#include "hashes/poseidon2.hpp"

namespace merklize::gpu {

template const detail::KernelTable& built_in_kernels<Hash::poseidon2_babybear>();
template const detail::KernelTable& built_in_kernels<Hash::poseidon2_babybear_24>();
template const detail::KernelTable& built_in_kernels<Hash::poseidon2_risc0>();

}  // namespace merklize::gpu
