// Which CUDA context a call works in. The runtime has no way to put back a thread's own context, or none, so this uses
// the driver's calls. The runtime finds those, and nothing links to the driver.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "merklize/detail/base.hpp"

namespace merklize::gpu {

/// Starts a GPU, without making it current. Throws if there is no such one.
CUcontext primary_context(int ordinal);

/// The context that a stream belongs to. For a default stream it is this thread's, which the runtime chooses if the
/// thread has none yet.
CUcontext context_of(cudaStream_t stream);

/// Makes a context current on this thread for one scope.
class InContext {
 public:
  explicit InContext(CUcontext context);
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;
  ~InContext();

 private:
  bool has_pushed_ = false;
};

/// A stream that keeps its meaning on every thread. The handles of default streams alone do not: they name a stream of
/// whichever context is current, and `cudaStreamPerThread` one of whichever thread uses it.
class BoundStream {
 public:
  explicit BoundStream(cudaStream_t stream);

  [[nodiscard]] CUcontext context() const { return context_; }
  /// While that context is current, a handle whose work is ordered with all of the stream's.
  [[nodiscard]] cudaStream_t handle() const;

 private:
  cudaStream_t stream_;
  CUcontext context_;
  u64 thread_;
};

/// The scope of a public call: it enters the stream's context, and names an NVTX range for profilers.
class Call {
 public:
  Call(const char* name, CUcontext context);
  Call(const char* name, cudaStream_t stream) : Call(name, context_of(stream)) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

 private:
  InContext context_;
};

bool is_capturing(cudaStream_t stream);

}  // namespace merklize::gpu
