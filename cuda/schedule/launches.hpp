// Where a schedule's launches go: to a stream, or to a test that follows them on the host.
#pragma once

#include "merklize/detail/gpu/jobs.hpp"

namespace merklize::gpu {

/// The most shared memory that a block can have on every card.
inline constexpr u32 max_shared_bytes = 64 << 10;

struct Grid {
  /// For each tree.
  u64 blocks;
  u64 trees;
  unsigned threads;
  u32 shared_bytes = 0;
  /// Above zero, a multiprocessor needs shared memory for only so many blocks, and the rest can be cache.
  u32 resident = 0;
  /// It begins only when all earlier work has ended, which the kernels that overlap it can then rely on.
  bool follows_all = false;
};

/// What a schedule depends on, besides its plan.
struct Target {
  unsigned multiprocessors;
  detail::KernelTraits kernels;
  /// The most that a block can have on this card. A kernel that needs more than `max_shared_bytes` always takes it all.
  u32 shared_bytes = max_shared_bytes;
  /// The most that memory gives all multiprocessors in one of their cycles.
  double memory_bytes_a_cycle = 0;
  /// A kernel can begin before the one before it ends.
  bool kernels_overlap = false;
};

class Launches {
 public:
  /// `job` and `rows` are of the types that detail::Kernel gives.
  virtual void launch(detail::Kernel kernel, const Grid& grid, const void* job, const void* rows) = 0;
  /// Zeroes `bytes` at each of `count` places, which lie `stride` apart.
  virtual void clear(u8* first, u64 bytes, u64 count, u64 stride) = 0;

 protected:
  ~Launches() = default;
};

}  // namespace merklize::gpu
