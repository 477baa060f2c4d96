// Watches and alters the test program's calls of the CUDA runtime, which the linker sends through cuda_spy.cpp.
#pragma once

#include <driver_types.h>

#include <atomic>

namespace merklize::test {

struct CudaSpy {
  /// Blocks of every kind of device and pinned memory that have been allocated and not freed.
  std::atomic<long> allocations = 0;
  /// The last pool, other than a default one, that was allocated from.
  std::atomic<cudaMemPool_t> last_pool = nullptr;
  /// Launches that may overlap the kernel before them.
  std::atomic<long> overlapped_launches = 0;

  /// Acts as a virtual GPU with no memory pools.
  std::atomic<bool> hides_pools = false;
  /// Reports every kernel as made from PTX for sm_80, as it is on a card that a list of architectures leaves out.
  std::atomic<bool> reports_old_ptx = false;
};

CudaSpy& cuda_spy();

}  // namespace merklize::test
