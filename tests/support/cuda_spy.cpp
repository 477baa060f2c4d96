#include "support/cuda_spy.hpp"

#include <cuda_runtime_api.h>

namespace merklize::test {

CudaSpy& cuda_spy() {
  static CudaSpy spy;
  return spy;
}

namespace {

cudaError_t counted(cudaError_t status, const void* address, int change) {
  if (status == cudaSuccess && address != nullptr) cuda_spy().allocations += change;
  return status;
}

}  // namespace
}  // namespace merklize::test

using merklize::test::counted;
using merklize::test::cuda_spy;

// The linker's --wrap gives these their names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage)
extern "C" {

decltype(cudaMallocHost) __real_cudaMallocHost;
decltype(cudaMalloc) __real_cudaMalloc;
decltype(cudaMallocAsync) __real_cudaMallocAsync;
decltype(cudaMallocFromPoolAsync) __real_cudaMallocFromPoolAsync;
decltype(cudaFreeHost) __real_cudaFreeHost;
decltype(cudaFree) __real_cudaFree;
decltype(cudaFreeAsync) __real_cudaFreeAsync;
decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;
decltype(cudaFuncGetAttributes) __real_cudaFuncGetAttributes;
decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;

cudaError_t __wrap_cudaMallocHost(void** address, size_t bytes) {
  const cudaError_t status = __real_cudaMallocHost(address, bytes);
  return counted(status, *address, 1);
}

cudaError_t __wrap_cudaMalloc(void** address, size_t bytes) {
  const cudaError_t status = __real_cudaMalloc(address, bytes);
  return counted(status, *address, 1);
}

cudaError_t __wrap_cudaMallocAsync(void** address, size_t bytes, cudaStream_t stream) {
  const cudaError_t status =
      cuda_spy().hides_pools ? cudaErrorNotSupported : __real_cudaMallocAsync(address, bytes, stream);
  return counted(status, *address, 1);
}

cudaError_t __wrap_cudaMallocFromPoolAsync(void** address, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  cuda_spy().last_pool = pool;
  const cudaError_t status =
      cuda_spy().hides_pools ? cudaErrorNotSupported : __real_cudaMallocFromPoolAsync(address, bytes, pool, stream);
  return counted(status, *address, 1);
}

cudaError_t __wrap_cudaFreeHost(void* address) { return counted(__real_cudaFreeHost(address), address, -1); }
cudaError_t __wrap_cudaFree(void* address) { return counted(__real_cudaFree(address), address, -1); }

cudaError_t __wrap_cudaFreeAsync(void* address, cudaStream_t stream) {
  return cuda_spy().hides_pools ? cudaErrorNotSupported : counted(__real_cudaFreeAsync(address, stream), address, -1);
}

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device) {
  const cudaError_t status = __real_cudaDeviceGetAttribute(value, which, device);
  if (which == cudaDevAttrMemoryPoolsSupported && cuda_spy().hides_pools) *value = 0;
  return status;
}

cudaError_t __wrap_cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  const cudaError_t status = __real_cudaFuncGetAttributes(attributes, kernel);
  if (cuda_spy().reports_old_ptx) attributes->ptxVersion = 80;
  return status;
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  cuda_spy().overlapped_launches += config->numAttrs;
  return __real_cudaLaunchKernelExC(config, kernel, arguments);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, misc-use-internal-linkage)
