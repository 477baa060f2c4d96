// CUDA's failures, as exceptions that name their cause.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace merklize::gpu {

/// `doing` completes "while ...".
void check(cudaError_t status, std::string_view doing);

int current_device();
int device_attribute(cudaDeviceAttr which, int device);
/// Only data-centre cards have an FP64 unit with half the rate of their FP32 unit.
bool has_fast_doubles(int device);
/// The most that memory gives in a cycle of the multiprocessors.
double memory_bytes_a_cycle(int device);

}  // namespace merklize::gpu
