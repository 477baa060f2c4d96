// What every kernel uses.
#pragma once

#include <array>

#include "core/with_hash.hpp"
#include "jobs.hpp"

namespace merklize::gpu {

inline constexpr unsigned warp_threads = 32;
/// For kernels in which threads do not work together.
inline constexpr unsigned plain_threads = 128;

template <class... Arguments>
void launch(Launcher& launcher, void (*kernel)(Arguments...), u64 blocks, u64 trees, unsigned threads, std::size_t shared_bytes, const Arguments&... arguments) {
  // The runtime only reads the arguments.
  std::array<void*, sizeof...(Arguments)> addresses{const_cast<Arguments*>(&arguments)...};  // NOLINT(*-const-cast)
  launcher.launch(reinterpret_cast<const void*>(kernel), addresses.data(), blocks, trees, threads, shared_bytes);
}

inline u64 blocks_for(u64 threads) { return (threads - 1) / plain_threads + 1; }

/// Waits until the kernel before has finished, and lets the one after get ready.
__device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// It may be past the last tree.
__device__ __forceinline__ u32 tree_of_block() { return blockIdx.y + blockIdx.z * gridDim.y; }

__device__ __forceinline__ u64 thread_of_grid() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }

template <class Words>
using UnitOf = std::conditional_t<digest_unit(sizeof(Words)) == 16, uint4, uint2>;

template <class Words>
__device__ __forceinline__ Words load_words(const u8* from) {
  Array<UnitOf<Words>, sizeof(Words) / sizeof(UnitOf<Words>)> units;
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < units.size; ++i) units[i] = reinterpret_cast<const UnitOf<Words>*>(from)[i];
  Words words;
  memcpy(&words, &units, sizeof words);
  return words;
}

template <class Words>
__device__ __forceinline__ void store_words(u8* to, const Words& words) {
  Array<UnitOf<Words>, sizeof(Words) / sizeof(UnitOf<Words>)> units;
  memcpy(&units, &words, sizeof words);
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < units.size; ++i) reinterpret_cast<UnitOf<Words>*>(to)[i] = units[i];
}

}  // namespace merklize::gpu
