// Puts the launches of one call on a stream, in the current context.
#pragma once

#include <driver_types.h>

#include "schedule/scheduler.hpp"

namespace merklize::gpu {

class Launcher final : public Launches {
 public:
  Launcher(const HashFunction& function, cudaStream_t stream);

  Scheduler scheduler() { return {*this, target_}; }

  /// Throws if the hash has no such kernel.
  void launch(detail::Kernel kernel, const Grid& grid, const void* job, const void* rows) override;
  void clear(u8* first, u64 bytes, u64 count, u64 stride) override;

  /// Any kernel that calls `await_earlier_kernels` before it touches memory.
  void launch(const void* kernel, const Grid& grid, std::array<const void*, 3> arguments);

  /// Loads every kernel of the hash, and these others.
  void load(Span<const void* const> others) const;

 private:
  int device_;
  const detail::KernelTable& table_;
  detail::HashArgument hash_;
  cudaStream_t stream_;
  Target target_;
};

}  // namespace merklize::gpu
