// Shared memory by its own 32-bit addresses, and asynchronous copies into it.
#pragma once

#include "merklize/detail/gpu/common.cuh"

namespace merklize::detail {

__device__ __forceinline__ u32 shared_address(u32 offset) {
  return static_cast<u32>(__cvta_generic_to_shared(dynamic_shared_memory())) + offset;
}

template <class T>
__device__ __forceinline__ T& in_shared(u32 address) {
  return *static_cast<T*>(__cvta_shared_to_generic(address));
}

/// The assembler keeps these reads in the order in which they are written.
template <unsigned Words>
__device__ __forceinline__ Array<u32, Words> read_in_order(u32 address) {
  Array<u32, Words> words;
  if constexpr (Words == 1) {
    asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(words[0]) : "r"(address) : "memory");
  } else if constexpr (Words == 2) {
    asm volatile("ld.volatile.shared.v2.u32 {%0, %1}, [%2];"
                 : "=r"(words[0]), "=r"(words[1])
                 : "r"(address)
                 : "memory");
  } else {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Words; i += 4) {
      asm volatile("ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(words[i]), "=r"(words[i + 1]), "=r"(words[i + 2]), "=r"(words[i + 3])
                   : "r"(address + 4 * i)
                   : "memory");
    }
  }
  return words;
}

/// `Cached` is for a sector that other copies want too.
template <unsigned Bytes, bool Cached>
__device__ __forceinline__ void start_copy(u32 to, u64 from) {
#if __CUDA_ARCH__ >= 800
  if constexpr (Cached) {
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(Bytes) : "memory");
  } else {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(Bytes) : "memory");
  }
#else
  // Written in C++, this copy keeps the optimiser of CUDA 12.6 from ever ending.
  MERKLIZE_UNROLL
  for (u32 at = 0; at < Bytes; at += 4) {
    asm volatile("{ .reg .b32 word; ld.global.nc.u32 word, [%1]; st.shared.u32 [%0], word; }" ::"r"(to + at),
                 "l"(from + at)
                 : "memory");
  }
#endif
}

__device__ __forceinline__ void await_warps_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncwarp();
}

}  // namespace merklize::detail
