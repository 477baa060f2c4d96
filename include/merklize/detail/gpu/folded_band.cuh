// Brings folded leaves to shared memory, as folded_job.hpp lays them out.
#pragma once

#include "merklize/detail/gpu/folded_job.hpp"
#include "merklize/detail/gpu/shared_memory.cuh"
#include "merklize/detail/rows/load.hpp"

namespace merklize::detail {

/// Copies bands for a block's warps. With `HasFullSlabs`, each slab is the longest. Addresses are in shared memory.
template <bool HasFullSlabs>
class BandCopier {
 public:
  /// The whole block calls it, and meets in it.
  __device__ __forceinline__ BandCopier(const FoldedLayer& layer, const Segments& segments, u64 tree, u32 table)
      : layer_(layer), table_(table), end_(table) {
    u32 low_bits = 0;
    MERKLIZE_KEEP_LOOP
    for (u32 i = 0; i < layer.message.segments; ++i)
      low_bits |= list_slabs(segments[layer.message.first_segment + i], tree);
    // Only here can the pointers of a column table be seen. The vote shows the assembler that a warp stays together.
    is_aligned_ = __all_sync(~0U, __syncthreads_and(low_bits % 16 == 0 ? 1 : 0)) != 0;
  }

  /// A warp calls it once for each place that bands go to. The zeros follow the columns, up to byte `end`.
  __device__ __forceinline__ void write_zeros(u32 band, u32 end) const {
    MERKLIZE_KEEP_LOOP
    for (u32 at = layer_.column_offset(layer_.columns()) + 16 * lane_; at < end; at += max_slab_bytes)
      in_shared<uint4>(band + at) = {};
  }

  /// The whole warp calls it, and can then read the band.
  __device__ __forceinline__ void fetch(u32 band, u32 first_leaf) const {
    __syncwarp();
    if (is_aligned_) {
      copy<16>(band, first_leaf);
    } else {
      copy<4>(band, first_leaf);
    }
    await_warps_copies();
  }

 private:
  [[nodiscard]] __device__ __forceinline__ u32 slab_bytes() const {
    return HasFullSlabs ? max_slab_bytes : layer_.slab_leaves << layer_.log_strip_bytes;
  }
  [[nodiscard]] __device__ __forceinline__ u32 slab_pitch() const {
    return HasFullSlabs ? max_slab_pitch : layer_.slab_pitch;
  }

  /// Gives the low bits of the addresses that this thread has put in the table.
  __device__ __forceinline__ u32 list_slabs(const Segment& segment, u64 tree) {
    const u32 slabs = (segment.run_bytes >> segment.log_element) * layer_.slabs;
    u32 low_bits = 0;
    MERKLIZE_KEEP_LOOP
    for (u32 slab = threadIdx.x; slab < slabs; slab += blockDim.x) {
      const u32 column = HasFullSlabs ? slab * 16 >> layer_.log_strip_bytes : slab / layer_.slabs;
      const i64 offset = static_cast<i64>(tree) * segment.tree_stride + (slab - column * layer_.slabs) * slab_bytes();
      const auto address = reinterpret_cast<u64>(cell(segment, offset, column));
      in_shared<u64>(end_ + 8 * slab) = address;
      low_bits |= static_cast<u32>(address);
    }
    end_ += 8 * slabs;
    return low_bits;
  }

  /// A thread takes 16 bytes of a slab, `Bytes` at a time. A warp takes several short slabs at once.
  template <unsigned Bytes>
  __device__ __forceinline__ void copy(u32 band, u32 first_leaf) const {
    const u32 across = slab_bytes() / 16;
    const u32 at_once = warp_threads / across;
    if (lane_ >= at_once * across) return;
    const auto piece = static_cast<int>((u64{first_leaf} << layer_.log_strip_bytes) / 16 + lane_ % across);
    const u32 step = 8 * at_once;
    u32 entry = table_ + lane_ / across * 8;
    u32 to = band + lane_ / across * slab_pitch() + lane_ % across * 16;
    const auto copy_slabs = [&]<unsigned Count> {
      Array<u64, Count> from;
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < Count; ++i) from[i] = add_product(in_shared<u64>(entry + i * step), piece, 16);
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < Count; ++i, to += at_once * slab_pitch()) {
        MERKLIZE_UNROLL
        for (unsigned at = 0; at < 16; at += Bytes) start_copy<Bytes, (Bytes < 16)>(to + at, from[i] + at);
      }
      entry += Count * step;
    };
    if constexpr (Bytes == 16) {
      MERKLIZE_KEEP_LOOP
      while (entry + 7 * step < end_) copy_slabs.template operator()<8>();
      if (entry + 3 * step < end_) copy_slabs.template operator()<4>();
    }
    MERKLIZE_KEEP_LOOP
    while (entry < end_) copy_slabs.template operator()<1>();
  }

  const FoldedLayer& layer_;
  u32 table_;
  /// Of the table.
  u32 end_;
  bool is_aligned_ = false;
  u32 lane_ = threadIdx.x % warp_threads;
};

/// The thread takes `count` units of 16 bytes, one of each slab's length from `first`.
template <unsigned Most>
__device__ __forceinline__ void encode_units(Encoding encoding, u32 first, u32 count = Most) {
  Array<Array<u32, 4>, Most> units{};
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Most; ++i) {
    if (i < count) units[i] = read_in_order<4>(first + i * max_slab_bytes);
  }
  Array<u32, 4 * Most> words;
  memcpy(&words, &units, sizeof words);
  if (!encode(encoding, words, 0, sizeof words)) return;
  memcpy(&units, &words, sizeof words);
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Most; ++i) {
    if (i < count) store_words(&in_shared<u8>(first + i * max_slab_bytes), units[i]);
  }
}

/// The whole warp encodes a band where it lies, gaps and all. With so many words at once, it seldom waits for a branch.
__device__ __forceinline__ void encode_band(const FoldedLayer& layer, u32 band) {
  if (layer.encoding == Encoding::raw) return;
  constexpr unsigned many = 16;
  constexpr unsigned few = 4;
  const u32 mine = threadIdx.x % warp_threads * 16;
  const u32 bytes = layer.column_offset(layer.columns());
  u32 at = 0;
  MERKLIZE_KEEP_LOOP
  for (; at + many * max_slab_bytes <= bytes; at += many * max_slab_bytes)
    encode_units<many>(layer.encoding, band + at + mine);
  MERKLIZE_KEEP_LOOP
  for (; at + mine < bytes; at += few * max_slab_bytes)
    encode_units<few>(layer.encoding, band + at + mine, ceil_div(bytes - at - mine, max_slab_bytes));
  __syncwarp();
}

}  // namespace merklize::detail
