#include "runtime/allocators.hpp"

#include <map>
#include <mutex>

#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/window.hpp"
#include "support/message.hpp"

namespace merklize::gpu {
namespace {

/// CUDA's default pool gives all its memory back at every wait, and mapping it again takes longer than building a tree.
constexpr u64 kept_fraction = 16;

/// Some virtual GPUs have none.
bool has_pools(int device) { return device_attribute(cudaDevAttrMemoryPoolsSupported, device) != 0; }

/// Null if the device has none yet, and none is to be made. Pools last as long as the process.
cudaMemPool_t kept_pool(int device, bool may_make) {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  const std::scoped_lock lock(mutex);
  cudaMemPool_t& pool = pools[device];
  if (pool != nullptr || !may_make) return pool;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking about the GPU's memory");
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  check(cudaMemPoolCreate(&pool, &properties), "making a memory pool");
  u64 threshold = total / kept_fraction;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold), "making a memory pool");
  return pool;
}

void trim_kept_pool() {
  if (cudaMemPool_t pool = kept_pool(current_device(), false))
    check(cudaMemPoolTrimTo(pool, 0), "releasing kept memory");
}

/// Tries `allocate(&address)`, and again with no memory kept.
template <class Allocate>
void* allocate_or_throw(cudaStream_t stream, std::size_t bytes, const Allocate& allocate) {
  void* address = nullptr;
  cudaError_t status = allocate(&address);
  if (status == cudaErrorMemoryAllocation && !is_capturing(stream)) {
    static_cast<void>(cudaGetLastError());
    check(cudaStreamSynchronize(stream), "waiting for memory to be freed");
    trim_kept_pool();
    status = allocate(&address);
  }
  if (status != cudaSuccess) check(status, concat("allocating ", bytes, " bytes"));
  return address;
}

}  // namespace

void* PlainMemory::allocate(cuda::stream_ref stream, std::size_t bytes, std::size_t /*alignment*/) {
  return allocate_or_throw(stream.get(), bytes, [&](void** address) { return cudaMalloc(address, bytes); });
}

void PlainMemory::deallocate(cuda::stream_ref stream, void* address, std::size_t /*bytes*/, std::size_t /*alignment*/) {
  check(cudaStreamSynchronize(stream.get()), "waiting to free memory");
  check(cudaFree(address), "freeing memory");
}

void* PooledMemory::allocate(cuda::stream_ref stream, std::size_t bytes, std::size_t alignment) const {
  const int device = current_device();
  if (!has_pools(device)) return PlainMemory::allocate(stream, bytes, alignment);
  // A graph owns what it allocates, whatever the pool.
  cudaMemPool_t pool = is_kept && !is_capturing(stream.get()) ? kept_pool(device, true) : nullptr;
  return allocate_or_throw(stream.get(), bytes, [&](void** address) {
    return pool == nullptr ? cudaMallocAsync(address, bytes, stream.get())
                           : cudaMallocFromPoolAsync(address, bytes, pool, stream.get());
  });
}

void PooledMemory::deallocate(cuda::stream_ref stream, void* address, std::size_t bytes, std::size_t alignment) {
  if (has_pools(current_device())) {
    check(cudaFreeAsync(address, stream.get()), "freeing memory");
  } else {
    PlainMemory::deallocate(stream, address, bytes, alignment);
  }
}

MemoryResource kept_memory() {
  static constexpr PooledMemory kept{true};
  return kept;
}

void release_kept_memory() {
  const Call call("release_kept_memory", cudaStreamLegacy);
  trim_kept_pool();
  Window::release_all();
}

}  // namespace merklize::gpu
