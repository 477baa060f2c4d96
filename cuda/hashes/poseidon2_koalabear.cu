#include "hashes/compile.cuh"
#include "hashes/poseidon2.hpp"

namespace merklize::gpu {

template const detail::KernelTable& built_in_kernels<Hash::poseidon2_koalabear>();
template const detail::KernelTable& built_in_kernels<Hash::poseidon2_koalabear_24>();
template const detail::KernelTable& built_in_kernels<Hash::poseidon2_sp1>();

}  // namespace merklize::gpu
