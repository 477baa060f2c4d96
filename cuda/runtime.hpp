// The CUDA runtime, with failures turned into exceptions that name their cause.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "launcher.hpp"
#include "merklize/gpu.hpp"

namespace merklize::gpu {

/// `doing` completes "while ...".
void check(cudaError_t status, std::string_view doing);

/// Throws unless kernels on the current device can reach `address`.
void check_reachable(std::string_view what, const void* address, std::size_t alignment = 1);
void check_reachable(Sources sources);

bool is_pinned(const void* address);
void copy_async(void* to, const void* from, std::size_t bytes, cuda::stream_ref stream);
void wait(cuda::stream_ref stream);

}  // namespace merklize::gpu
