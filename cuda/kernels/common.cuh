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
void launch(Launcher& launcher, void (*kernel)(Arguments...), const Grid& grid, const Arguments&... arguments) {
  // The runtime only reads the arguments.
  std::array<void*, sizeof...(Arguments)> addresses{
      const_cast<void*>(static_cast<const void*>(&arguments))...};  // NOLINT(*-const-cast)
  launcher.launch(reinterpret_cast<const void*>(kernel), addresses.data(), grid);
}

inline Grid thread_each(u64 items, u64 trees = 1) { return {(items - 1) / plain_threads + 1, trees, plain_threads}; }

/// A launch may begin as the blocks before it exit. This waits until their writes can be seen.
__device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// It may be past the last tree.
__device__ __forceinline__ u32 tree_of_block() { return blockIdx.y + blockIdx.z * gridDim.y; }

__device__ __forceinline__ u64 thread_of_grid() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }

/// The offset in shared memory of a node, which lies with its partner.
template <class H>
__device__ __forceinline__ u32 shared_offset(u32 slot) {
  return slot / 2 * shared_pair_bytes(H::digest_bytes) + slot % 2 * H::digest_bytes;
}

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

/// `InGlobal` says what the compiler cannot tell of a pointer that was passed in a table.
template <bool InGlobal = false, class Words>
__device__ __forceinline__ void store_words(u8* to, const Words& words) {
  Array<UnitOf<Words>, sizeof(Words) / sizeof(UnitOf<Words>)> units;
  memcpy(&units, &words, sizeof words);
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < units.size; ++i) {
    auto* unit = reinterpret_cast<UnitOf<Words>*>(to) + i;
#ifdef __CUDA_ARCH__
    if constexpr (InGlobal) {
      __stwb(unit, units[i]);
      continue;
    }
#endif
    *unit = units[i];
  }
}

}  // namespace merklize::gpu
