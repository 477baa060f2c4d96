// Hashes folded leaves with a thread each. A warp waits while it copies a band, and others hash meanwhile.
#pragma once

#include "merklize/detail/gpu/folded_band.cuh"

namespace merklize::detail {

/// Gathers a leaf's blocks from its strips.
class FoldedReader : public hash::SparingReader {
 public:
  __device__ __forceinline__ FoldedReader(const FoldedJob& job, u32 leaf) : job_(job), leaf_(leaf) {}

  template <class Block>
  __device__ __forceinline__ void operator()(Block& block, u32 /*bytes*/) {
    Array<u32, folded_block_bytes / 4> words;
    if (job_.unit <= 4) {
      gather<u32>(words);
    } else if (job_.unit <= 8) {
      gather<uint2>(words);
    } else {
      gather<uint4>(words);
    }
    encode(job_.layer.encoding, words, 0, sizeof words);
    hand_over(block, words);
  }

 private:
  template <class Unit, class Words>
  __device__ __forceinline__ void gather(Words& words) {
    Array<Unit, sizeof(Words) / sizeof(Unit)> units;
    const auto* pairs = reinterpret_cast<const uint2*>(&job_.places) + next_;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < units.size; i += 2) {
      units[i] = in_shared<Unit>(leaf_ + pairs[i / 2].x);
      units[i + 1] = in_shared<Unit>(leaf_ + pairs[i / 2].y);
    }
    next_ += units.size / 2;
    memcpy(&words, &units, sizeof words);
  }

  const FoldedJob& job_;
  u32 leaf_;
  u32 next_ = 0;
};

/// Some cards hold no more than 16 blocks on a multiprocessor.
#if __CUDA_ARCH__ == 900
inline constexpr unsigned least_resident_folded_blocks = 24;
#else
inline constexpr unsigned least_resident_folded_blocks = 16;
#endif

template <class H>
__global__ void __launch_bounds__(warp_threads, least_resident_folded_blocks)
    hash_folded_leaves(const __grid_constant__ H hash, const __grid_constant__ FoldedJob job,
                       const __grid_constant__ Segments segments) {
  await_earlier_kernels();
  const u64 tree = tree_of_block();
  const FoldedLayer& layer = job.layer;
  if (tree >= layer.trees) return;
  const Band<true> band(layer, segments, tree, 0, layer.band_bytes());
  u8* output = layer.output + (tree * layer.tree_stride + threadIdx.x * H::digest_bytes);
  MERKLIZE_KEEP_LOOP
  for (u32 number = blockIdx.x; number * warp_threads < layer.leaves; number += gridDim.x) {
    const u32 first = layer.first_leaf(number);
    band.fetch(first);
    await_warps_copies();
    FoldedReader read(job, band.my_leaf());
    store_words<true>(output + u64{first} * H::digest_bytes, hash.leaf(read, layer.bytes));
  }
}

}  // namespace merklize::detail
