// What every kernel uses.
#pragma once

#include "merklize/detail/gpu/jobs.hpp"
#include "merklize/detail/roles.hpp"

namespace merklize::detail {

/// Under programmatic dependent launch, a kernel may begin as the blocks before it exit. This waits until their writes
/// can be seen.
__device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// Lets the next kernel begin before this one ends. Its blocks then go wherever there is room, which spreads them badly
/// unless this kernel leaves the card almost empty.
__device__ __forceinline__ void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// Takes the place of `await_earlier_kernels` in a kernel that may overlap others, and lasts until the thread's end.
class OverlapScope {
 public:
  __device__ __forceinline__ explicit OverlapScope(const Overlap& overlap) : overlap_(overlap) {
    if (!overlap.with_earlier) await_earlier_kernels();
    if (overlap.with_later) admit_next_kernel();
  }
  OverlapScope(const OverlapScope&) = delete;
  OverlapScope& operator=(const OverlapScope&) = delete;

  /// What comes next waits only for this kernel, so one block stays until the earlier ones have ended.
  __device__ __forceinline__ ~OverlapScope() {
    if (overlap_.with_earlier && (blockIdx.x | blockIdx.y | blockIdx.z) == 0) await_earlier_kernels();
  }

 private:
  const Overlap& overlap_;
};

/// It may be past the last tree.
__device__ __forceinline__ u32 tree_of_block() { return blockIdx.y + blockIdx.z * gridDim.y; }

__device__ __forceinline__ u64 thread_of_grid() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }

/// The same value, which the assembler must now keep in a register and not work out again in every turn.
template <class T>
__device__ __forceinline__ T held(T value) {
  return __shfl_xor_sync(~0U, value, 0);
}

__device__ __forceinline__ u8* dynamic_shared_memory() {
  extern __shared__ uint4 units[];
  return reinterpret_cast<u8*>(units);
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

}  // namespace merklize::detail
