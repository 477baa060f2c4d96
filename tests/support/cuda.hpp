// What the tests of the GPU builder share.
#pragma once

#include <functional>
#include <memory>

#include "merklize/gpu.hpp"
#include "runtime/errors.hpp"
#include "runtime/pointers.hpp"

namespace merklize::test {

inline void ok(cudaError_t status) { gpu::check(status, "testing"); }

class OwnStream {
 public:
  OwnStream() { ok(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;
  ~OwnStream() { cudaStreamDestroy(stream_); }

  [[nodiscard]] cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

using Graph = std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)>;

/// In the strictest mode, in which cudaMalloc or a wait is an error.
inline Graph capture(cudaStream_t stream, const std::function<void()>& enqueue) {
  ok(cudaDeviceSynchronize());
  ok(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue();
  cudaGraph_t graph = nullptr;
  ok(cudaStreamEndCapture(stream, &graph));
  return {graph, cudaGraphDestroy};
}

inline void run_graph(const Graph& graph, cudaStream_t stream) {
  cudaGraphExec_t executable = nullptr;
  ok(cudaGraphInstantiate(&executable, graph.get()));
  ok(cudaGraphLaunch(executable, stream));
  ok(cudaStreamSynchronize(stream));
  ok(cudaGraphExecDestroy(executable));
}

inline u64 free_memory() {
  ok(cudaDeviceSynchronize());
  std::size_t free = 0;
  std::size_t total = 0;
  ok(cudaMemGetInfo(&free, &total));
  return free;
}

}  // namespace merklize::test
