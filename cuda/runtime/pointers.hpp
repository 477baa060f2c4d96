// What kind of memory a pointer is in, and copies between kinds. All work in the current context.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "merklize/matrix.hpp"

namespace merklize::gpu {

/// Checks the pointers of one call.
class Reachable {
 public:
  explicit Reachable(cudaStream_t stream) : stream_(stream) {}

  /// Throws unless kernels on the stream can reach `address`.
  void operator()(std::string_view what, const void* address, std::size_t alignment = 1) const;
  void operator()(const Sources& sources) const;

 private:
  cudaStream_t stream_;
};

bool is_pinned(const void* address);
void copy_async(void* to, const void* from, std::size_t bytes, cudaStream_t stream);
void wait(cudaStream_t stream);

}  // namespace merklize::gpu
