// Kernels include this and not runtime.hpp, whose headers would add seconds to each one's compilation.
#pragma once

#include <driver_types.h>

#include <span>

#include "merklize/hash/word.hpp"

namespace merklize::gpu {

struct Grid {
  /// For each tree.
  u64 blocks;
  u64 trees;
  unsigned threads;
  u32 shared_bytes = 0;
};

/// The launches of one call, on the current device.
class Launcher {
 public:
  explicit Launcher(cudaStream_t stream);

  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] unsigned multiprocessors() const { return multiprocessors_; }

  /// The kernel calls `await_earlier_kernels` before it touches memory.
  void launch(const void* kernel, void** arguments, const Grid& grid);

 private:
  cudaStream_t stream_;
  unsigned multiprocessors_ = 0;
  bool can_overlap_ = false;
  bool has_launched_ = false;
};

/// The architectures compiled for, ascending, as 900 for sm_90.
std::span<const int> compiled_architectures();

}  // namespace merklize::gpu
