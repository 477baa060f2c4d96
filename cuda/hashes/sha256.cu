#include "hashes/compile.cuh"
#include "hashes/sha256.hpp"

namespace merklize::gpu {

template const detail::KernelTable& built_in_kernels<Hash::sha256>();

}  // namespace merklize::gpu
