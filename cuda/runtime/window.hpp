// Pinned host memory that a kernel reads and writes in place, which for a small result is quicker than any copy.
#pragma once

#include <driver_types.h>

#include <mutex>

#include "merklize/detail/base.hpp"

namespace merklize::gpu {

/// One of a few windows, lent for a scope in the current context. They stay pinned between loans.
class Window {
 public:
  static constexpr u64 most_bytes = u64{1} << 20;

  Window(u64 bytes, cudaStream_t stream);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  /// The borrower has waited for the stream, unless it is throwing.
  ~Window();

  /// Null if it would be too large, if all are lent, or if the GPU cannot reach one.
  [[nodiscard]] u8* data() const { return data_; }

  /// Unpins and frees the current context's windows that are not lent.
  static void release_all();

 private:
  cudaStream_t stream_;
  std::unique_lock<std::mutex> loan_;
  u8* data_ = nullptr;
};

}  // namespace merklize::gpu
