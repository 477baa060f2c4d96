// Finds the kernels of a hash, and those that serve every hash.
#pragma once

#include "merklize/detail/gpu/jobs.hpp"

namespace merklize::gpu {

/// Compiled in hashes/.
template <Hash Id>
const detail::KernelTable& built_in_kernels();

/// Throws if a user's hash was not compiled for the GPU.
const detail::KernelTable& kernel_table_of(const HashFunction& function);

/// The architectures compiled for, ascending, as 900 for sm_90.
Span<const int> compiled_architectures();

}  // namespace merklize::gpu
