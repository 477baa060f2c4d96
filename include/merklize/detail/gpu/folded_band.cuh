// Brings folded leaves to shared memory, as folded_job.hpp lays them out.
#pragma once

#include "merklize/detail/gpu/folded_job.hpp"
#include "merklize/detail/gpu/shared_memory.cuh"
#include "merklize/detail/rows/load.hpp"

namespace merklize::detail {

/// One warp's band. With `HasFullSlabs`, each slab is the longest, and there is a leaf for each thread.
template <bool HasFullSlabs>
class Band {
 public:
  /// The whole block calls it, and meets in it. `band` and `table` are offsets in shared memory.
  __device__ __forceinline__ Band(const FoldedLayer& layer, const Segments& segments, u64 tree, u32 band, u32 table)
      : layer_(layer), band_(shared_address(band)), table_(shared_address(table)), end_(table_) {
    u32 low_bits = 0;
    MERKLIZE_KEEP_LOOP
    for (u32 i = 0; i < layer.message.segments; ++i)
      low_bits |= list_slabs(segments[layer.message.first_segment + i], tree);
    if (layer.has_zeros() && lane_ < layer.band_leaves)
      in_shared<uint4>(my_leaf() + layer.column_offset(layer.columns())) = {};
    // Only here can the pointers of a column table be seen. The vote shows the assembler that a warp stays together.
    is_aligned_ = __all_sync(~0U, __syncthreads_and(low_bits % 16 == 0 ? 1 : 0)) != 0;
  }

  /// Threads take the band's leaves in turn.
  [[nodiscard]] __device__ __forceinline__ u32 my_number() const {
    return HasFullSlabs ? lane_ : lane_ % layer_.band_leaves;
  }

  /// The address in shared memory of its first strip.
  [[nodiscard]] __device__ __forceinline__ u32 my_leaf() const {
    const u32 offset = my_number() << layer_.log_strip_bytes;
    return band_ + offset + offset / slab_bytes() * (slab_pitch() - slab_bytes());
  }

  [[nodiscard]] __device__ __forceinline__ u32 end() const { return band_ + layer_.band_bytes(); }

  /// The whole warp calls it, and `await_warps_copies` before it reads the band.
  __device__ __forceinline__ void fetch(u32 first_leaf) const {
    __syncwarp();
    if (is_aligned_) {
      copy<16>(first_leaf);
    } else {
      copy<4>(first_leaf);
    }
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
  __device__ __forceinline__ void copy(u32 first_leaf) const {
    const u32 across = slab_bytes() / 16;
    const u32 at_once = warp_threads / across;
    if (lane_ >= at_once * across) return;
    const auto piece = static_cast<int>(first_leaf * ((1U << layer_.log_strip_bytes) / 16) + lane_ % across);
    const u32 step = 8 * at_once;
    u32 entry = table_ + lane_ / across * 8;
    u32 to = band_ + lane_ / across * slab_pitch() + lane_ % across * 16;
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
  u32 band_;
  u32 table_;
  /// Of the table.
  u32 end_;
  bool is_aligned_ = false;
  u32 lane_ = threadIdx.x % warp_threads;
};

}  // namespace merklize::detail
