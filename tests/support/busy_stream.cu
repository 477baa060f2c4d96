#include "support/busy_stream.hpp"

#include "runtime/errors.hpp"

namespace merklize::test {
namespace {

__global__ void idle(unsigned milliseconds, const volatile int* is_open) {
  for (unsigned slept = 0; slept < 2 * milliseconds && (is_open == nullptr || *is_open == 0); ++slept)
    __nanosleep(500'000);
}

}  // namespace

void keep_busy(cudaStream_t stream, unsigned milliseconds) { idle<<<1, 1, 0, stream>>>(milliseconds, nullptr); }

Gate::Gate(cudaStream_t stream) {
  gpu::check(cudaMallocHost(reinterpret_cast<void**>(&is_open_), sizeof(int)), "making a gate");
  *is_open_ = 0;
  idle<<<1, 1, 0, stream>>>(10'000, is_open_);
}

Gate::~Gate() {
  *static_cast<volatile int*>(is_open_) = 1;
  cudaDeviceSynchronize();
  cudaFreeHost(is_open_);
}

int ptx_version() {
  cudaFuncAttributes attributes{};
  gpu::check(cudaFuncGetAttributes(&attributes, idle), "asking about a kernel");
  return attributes.ptxVersion;
}

}  // namespace merklize::test
