// Where device memory comes from. Each works in the current context, and has the form of a MemoryResource.
#pragma once

#include "merklize/gpu_memory.hpp"

namespace merklize::gpu {

/// cudaMalloc, for memory that is held for long, and for devices that have no pools. Freeing waits for the device.
struct PlainMemory {
  static void* allocate(cuda::stream_ref stream, std::size_t bytes, std::size_t alignment);
  static void deallocate(cuda::stream_ref stream, void* address, std::size_t bytes, std::size_t alignment);
};

/// The device's current pool, or the one that merklize keeps.
struct PooledMemory {
  bool is_kept;

  [[nodiscard]] void* allocate(cuda::stream_ref stream, std::size_t bytes, std::size_t alignment) const;
  static void deallocate(cuda::stream_ref stream, void* address, std::size_t bytes, std::size_t alignment);
};

}  // namespace merklize::gpu
