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
    if (job_.layer.unit <= 4) {
      gather<u32>(words);
    } else if (job_.layer.unit <= 8) {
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

/// Among a band of nodes that lie so many layers above the leaves, it is the thread's own number, rotated right.
__device__ __forceinline__ u32 node_of_thread(u32 layer) {
  return layer == 0 ? threadIdx.x : (threadIdx.x * (warp_threads + 1) >> layer) % warp_threads;
}

/// Makes the parents of a warp's bands. Two bands of one layer give a band of the next, so no thread is idle.
template <class H>
class BandClimber {
  using Digest = typename H::template Digest<>;

 public:
  /// Takes a band's digest as high as the bands before it allow. After the last of 2^layers, that is all the way.
  __device__ __forceinline__ void climb(const H& hash, u32 band, u32 layers, Digest& digest) {
    MERKLIZE_KEEP_LOOP
    for (u32 layer = 0; layer < layers; ++layer) {
      if ((band >> layer) % 2 == 0) {
        waiting_[layer] = digest;
        return;
      }
      digest = parent(hash, waiting_[layer], digest, 1U << layer);
    }
  }

 private:
  /// Siblings are in threads that lie `apart`. The lower thread takes the earlier band's pair.
  __device__ __forceinline__ static Digest parent(const H& hash, Digest earlier, Digest later, u32 apart) {
    const bool is_upper = (threadIdx.x & apart) != 0;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < earlier.size; ++i) {
      const auto other = __shfl_xor_sync(~0U, is_upper ? earlier[i] : later[i], static_cast<int>(apart));
      earlier[i] = is_upper ? other : earlier[i];
      later[i] = is_upper ? later[i] : other;
    }
    return hash.node(NodeRule::ordered, earlier, later);
  }

  Array<Digest, max_folded_climbs> waiting_;
};

/// Some cards hold no more than 16 blocks on a multiprocessor.
#if __CUDA_ARCH__ == 900
inline constexpr unsigned least_resident_folded_blocks = 24;
#else
inline constexpr unsigned least_resident_folded_blocks = 16;
#endif

/// Climbing has a kernel of its own, since its code slows the leaves even when it does not run.
template <class H, bool Climbs>
__global__ void __launch_bounds__(warp_threads, least_resident_folded_blocks)
    hash_folded_leaves(const __grid_constant__ H hash, const __grid_constant__ FoldedJob job,
                       const __grid_constant__ Segments segments) {
  const OverlapScope scope(job.overlap);
  const u64 tree = tree_of_block();
  const FoldedLayer& layer = job.layer;
  if (tree >= layer.trees) return;
  const u32 band = shared_address(0);
  const BandCopier<true> copier(layer, segments, tree, band + layer.band_bytes());
  copier.write_zeros(band, layer.band_bytes());
  const u32 leaf = band + strip_offset(threadIdx.x << layer.log_strip_bytes, max_slab_bytes, max_slab_pitch);
  const u32 climbs = Climbs ? job.climbs : 0;
  u8* output = layer.output + (tree * layer.tree_stride + node_of_thread(climbs) * H::digest_bytes);
  [[maybe_unused]] BandClimber<H> climber;
  MERKLIZE_KEEP_LOOP
  for (u32 number = blockIdx.x << climbs; number * warp_threads < layer.leaves;) {
    const u32 first = layer.first_leaf(number);
    copier.fetch(band, first);
    FoldedReader read(job, leaf);
    auto digest = hash.leaf(read, layer.bytes);
    if constexpr (Climbs) climber.climb(hash, number, climbs, digest);
    if (++number % (1U << climbs) != 0) continue;
    store_words<true>(output + u64{((first + warp_threads) >> climbs) - warp_threads} * H::digest_bytes, digest);
    number += (gridDim.x - 1) << climbs;
  }
}

}  // namespace merklize::detail
