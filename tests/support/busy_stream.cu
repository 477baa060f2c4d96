#include "support/busy_stream.hpp"

#include "runtime/errors.hpp"

namespace merklize::test {
namespace {

__global__ void idle(unsigned milliseconds, const volatile int* is_open) {
  for (unsigned slept = 0; slept < 2 * milliseconds && (is_open == nullptr || *is_open == 0); ++slept)
    __nanosleep(500'000);
}

__global__ void copy_after_pause(char* to, const char* from, std::size_t bytes) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  __nanosleep(1'000'000);
  for (std::size_t i = threadIdx.x; i < bytes; i += blockDim.x) to[i] = from[i];
}

}  // namespace

void copy_late(cudaStream_t stream, void* to, const void* from, std::size_t bytes) {
  copy_after_pause<<<1, 1024, 0, stream>>>(static_cast<char*>(to), static_cast<const char*>(from), bytes);
}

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
