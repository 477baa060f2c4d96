// Hashes folded leaves, which folded_job.hpp describes. A warp waits while it copies a band, and others hash meanwhile.
#pragma once

#include "merklize/detail/gpu/folded_job.hpp"
#include "merklize/detail/gpu/shared_memory.cuh"
#include "merklize/detail/rows/load.hpp"

namespace merklize::detail {

/// Gathers a leaf's blocks from its strips.
class FoldedReader : public hash::SparingReader {
 public:
  __device__ __forceinline__ FoldedReader(const FoldedJob& job, u32 leaf)
      : job_(job), leaf_(leaf), unit_(held(job.unit)), encodes_(held(job.encoding == Encoding::raw ? 0 : 1)) {}

  template <class Block>
  __device__ __forceinline__ void operator()(Block& block, u32 /*bytes*/) {
    Array<u32, folded_block_bytes / 4> words;
    if (unit_ <= 4) {
      gather<u32>(words);
    } else if (unit_ <= 8) {
      gather<uint2>(words);
    } else {
      gather<uint4>(words);
    }
    if (encodes_ != 0) encode(job_.encoding, words, 0, sizeof words);
    hand_over(block, words);
  }

 private:
  template <class Unit, class Words>
  __device__ __forceinline__ void gather(Words& words) {
    Array<Unit, sizeof(Words) / sizeof(Unit)> units;
    const auto* pairs = reinterpret_cast<const uint2*>(&job_.offsets) + next_;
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
  u32 unit_;
  int encodes_;
  u32 next_ = 0;
};

/// Brings a warp's leaves to shared memory.
class Strips {
 public:
  __device__ __forceinline__ Strips(const FoldedJob& job, const Segments& segments, u64 tree)
      : job_(job), columns_(shared_address(warp_threads * job.pitch)), end_(columns_) {
    u32 low_bits = 1U << job.log_strip_bytes;
    MERKLIZE_KEEP_LOOP
    for (u32 i = 0; i < job.message.segments; ++i) {
      const Segment& segment = segments[job.message.first_segment + i];
      const u32 count = segment.run_bytes >> segment.log_element;
      MERKLIZE_KEEP_LOOP
      for (u32 column = threadIdx.x; column < count; column += warp_threads) {
        const auto address = reinterpret_cast<u64>(cell(segment, static_cast<i64>(tree) * segment.tree_stride, column));
        in_shared<u64>(end_ + 8 * column) = address;
        low_bits |= static_cast<u32>(address);
      }
      end_ += 8 * count;
    }
    // Only here can the pointers of a column table be seen.
    const auto any_has = [&](u32 bit) { return __any_sync(~0U, static_cast<int>(low_bits & bit)) != 0; };
    alignment_ = any_has(4) ? 4 : any_has(8) ? 8 : 16;
    MERKLIZE_KEEP_LOOP
    for (u32 at = job.bytes; at < job.bytes + job.unit; at += 4) in_shared<u32>(my_leaf() + at) = 0;
  }

  [[nodiscard]] __device__ __forceinline__ u32 my_leaf() const { return shared_address(threadIdx.x * job_.pitch); }

  __device__ __forceinline__ void bring(u32 first_leaf) const {
    __syncwarp();
    if (alignment_ >= 16) {
      copy<16>(first_leaf);
    } else if (alignment_ >= 8) {
      copy<8>(first_leaf);
    } else {
      copy<4>(first_leaf);
    }
    await_warps_copies();
  }

 private:
  template <unsigned Bytes>
  __device__ __forceinline__ void copy(u32 first_leaf) const {
    const u32 strip_bytes = 1U << job_.log_strip_bytes;
    MERKLIZE_KEEP_LOOP
    for (u32 done = 0; done < strip_bytes; done += Bytes) {
      const u32 at = done * warp_threads + threadIdx.x * Bytes;
      const auto piece = static_cast<int>(first_leaf * (strip_bytes / Bytes) + at / Bytes);
      u32 to = shared_address((at >> job_.log_strip_bytes) * (job_.pitch - strip_bytes) + at);
      u32 column = columns_;
      const auto copy_columns = [&]<unsigned Count> {
        Array<u64, Count> from;
        MERKLIZE_UNROLL
        for (unsigned i = 0; i < Count; ++i) from[i] = add_product(in_shared<u64>(column + 8 * i), piece, Bytes);
        MERKLIZE_UNROLL
        for (unsigned i = 0; i < Count; ++i, to += strip_bytes) start_copy<Bytes, (Bytes < 16)>(to, from[i]);
        column += 8 * Count;
      };
      MERKLIZE_KEEP_LOOP
      while (column + 8 * 8 <= end_) copy_columns.template operator()<8>();
      if (column + 8 * 4 <= end_) copy_columns.template operator()<4>();
      if (column + 8 * 2 <= end_) copy_columns.template operator()<2>();
      if (column < end_) copy_columns.template operator()<1>();
    }
  }

  const FoldedJob& job_;
  /// The table of the columns' addresses.
  u32 columns_;
  u32 end_;
  u32 alignment_ = 4;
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
  if (tree >= job.trees) return;
  const Strips strips(job, segments, tree);
  u8* output = job.output + (tree * job.tree_stride + threadIdx.x * H::digest_bytes);
  MERKLIZE_KEEP_LOOP
  for (u32 next = blockIdx.x * warp_threads; next < job.leaves; next += gridDim.x * warp_threads) {
    // The last band may overlap the one before it, and store some of the same digests.
    const u32 first = smaller(next, job.leaves - warp_threads);
    strips.bring(first);
    FoldedReader read(job, strips.my_leaf());
    store_words<true>(output + u64{first} * H::digest_bytes, hash.leaf(read, job.bytes));
  }
}

}  // namespace merklize::detail
