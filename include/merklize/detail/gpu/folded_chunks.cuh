// Hashes long folded leaves, as folded_chunks_job.hpp deals them out.
#pragma once

#include <cuda/barrier>

#include "merklize/detail/gpu/folded_band.cuh"
#include "merklize/detail/gpu/folded_steps.cuh"

namespace merklize::detail {

__device__ __forceinline__ auto* barriers_of(const FoldedChunksJob& job) {
  return reinterpret_cast<cuda::barrier<cuda::thread_scope_block>*>(dynamic_shared_memory() + job.barriers());
}

/// One warp. A block's bands are its turns, which go round the warps and round the buffers.
template <class H>
class FoldedChunks {
 public:
  __device__ __forceinline__ FoldedChunks(const H& hash, const FoldedChunksJob& job, const BandCopier<false>& copier)
      : hash_(hash), job_(job), layer_(job.layer), copier_(copier) {}

  __device__ __forceinline__ void hash(u8* output) const {
    const u32 buffers = job_.buffers;
    const u32 turns = (job_.bands - blockIdx.x + gridDim.x - 1) / gridDim.x;
    u32 number = warp_ % buffers;
    u32 round = warp_ / buffers;
    MERKLIZE_KEEP_LOOP
    for (u32 turn = warp_; turn < turns; turn += job_.warps()) {
      const u32 band = shared_address(job_.buffer(number));
      fetch(band, turn, turns);
      // A band's joins come with its buffer's next band. The last has steps of its own for them.
      const bool is_last = turn + buffers >= turns;
      MERKLIZE_KEEP_LOOP
      for (u32 after = 0; after <= (is_last ? 1U : 0U); ++after) {
        const u32 frame = (round + after) % 2;
        const Chain root = take_steps({band, band + job_.frame(frame), band + job_.frame(1 - frame)}, after == 0);
        if (buffers < sharing_warps && !is_last) meet(buffer_barrier(turn + buffers));
        if (round + after == 0 || lane_ >= layer_.band_leaves) continue;
        store_words<true>(output + u64{first_leaf(turn + after * buffers - buffers) + lane_} * H::digest_bytes,
                          hash_.finish(hash::slice<0, H::digest_bytes / 4>(root)));
      }
      for (number += job_.warps(); number >= buffers; number -= buffers) ++round;
    }
  }

 private:
  [[nodiscard]] __device__ __forceinline__ u32 first_leaf(u32 turn) const {
    return layer_.first_leaf(turn * gridDim.x + blockIdx.x);
  }

  /// Waits for the turn's buffer and then for its band, which it encodes.
  __device__ __forceinline__ void fetch(u32 band, u32 turn, u32 turns) const {
    if (turn < job_.buffers) {
      prepare(band);
      if (turn > 0 && turn < sharing_warps) meet(first_copy_barrier(turn));
    } else if (job_.buffers < sharing_warps) {
      meet(buffer_barrier(turn));
    }
    copier_.fetch(band, first_leaf(turn));
    if (turn + 1 < smaller(smaller(job_.buffers, sharing_warps), turns)) meet(first_copy_barrier(turn + 1));
    encode_band(layer_, band);
  }

  /// Where a turn gets its buffer from the warp that had it before.
  __device__ __forceinline__ static u32 buffer_barrier(u32 turn) { return turn % sharing_warps; }
  /// The first bands come one after another, so that hashing begins early and the warps wait at different times.
  __device__ __forceinline__ static u32 first_copy_barrier(u32 turn) { return sharing_warps + turn; }

  /// Waits for one other warp.
  __device__ __forceinline__ void meet(u32 barrier) const {
    barriers_of(job_)[barrier].arrive_and_wait();
    __syncwarp();
  }

  /// Gives a buffer its zeros, and each frame the key.
  __device__ __forceinline__ void prepare(u32 band) const {
    copier_.write_zeros(band, job_.buffer_bytes());
    __syncwarp();
    if (lane_ < 2) {
      store_words(&in_shared<u8>(band + job_.frame(lane_) + FoldedChunksJob::key),
                  hash_.ordinary().template start<u32>().chain);
    }
  }

  /// Gives the last chain of the thread's leaf in the band before.
  [[nodiscard]] __device__ __forceinline__ Chain take_steps(const FoldedBuffer& buffer, bool has_band) const {
    if (layer_.unit == 4) {
      take_steps_by<1>(buffer, has_band);
    } else if (layer_.unit == 8) {
      take_steps_by<2>(buffer, has_band);
    } else {
      take_steps_by<4>(buffer, has_band);
    }
    const u32 leaf = smaller(lane_, layer_.band_leaves - 1);
    return load_words<Chain>(&in_shared<u8>(buffer.frame_before + job_.chain(leaf, 0)));
  }

  /// Each unit has its own loop, with no branch to keep the loads from mixing with the hash.
  template <unsigned UnitWords>
  __device__ __forceinline__ void take_steps_by(const FoldedBuffer& buffer, bool has_band) const {
    const u32 first = (has_band ? 0 : job_.steps * warp_threads) + lane_;
    FoldedSteps<typename H::Type::Ordinary, UnitWords> steps(
        buffer, shared_address(job_.first_step()) + first * u32{sizeof(FoldedStep)});
    steps.take(has_band ? job_.steps : job_.outline.joins());
  }

  const H& hash_;
  const FoldedChunksJob& job_;
  const FoldedLayer& layer_;
  const BandCopier<false>& copier_;
  u32 lane_ = threadIdx.x % warp_threads;
  /// The shuffle shows the assembler that a warp stays together.
  u32 warp_ = __shfl_sync(~0U, threadIdx.x / warp_threads, 0);
};

template <class H>
__global__ void __launch_bounds__(folded_chunks_threads, 1)
    hash_folded_chunks(const __grid_constant__ H hash, const __grid_constant__ FoldedChunksJob job,
                       const __grid_constant__ Segments segments) {
  static_assert(H::Type::Ordinary::chunk_bytes == LeafOutline::chunk_bytes);
  const u64 tree = tree_of_block();
  if (tree >= job.layer.trees) return;
  MERKLIZE_KEEP_LOOP
  for (u32 i = threadIdx.x; i < job.all_places(); i += blockDim.x)
    reinterpret_cast<u16*>(dynamic_shared_memory())[i] = job.place(&segments[0], i);
  // The threads that made the fewest places make the most steps.
  auto* steps = reinterpret_cast<FoldedStep*>(dynamic_shared_memory() + job.first_step());
  MERKLIZE_KEEP_LOOP
  for (u32 i = blockDim.x - 1 - threadIdx.x; i < job.all_steps(); i += blockDim.x)
    steps[i] = job.step(hash.ordinary(), i / warp_threads, i % warp_threads);
  if (threadIdx.x < 2 * sharing_warps) init(barriers_of(job) + threadIdx.x, 2 * warp_threads);
  const OverlapScope scope(job.overlap);
  const BandCopier<false> copier(job.layer, segments, tree, shared_address(job.table()));
  if (threadIdx.x >= job.warps() * warp_threads) return;
  FoldedChunks<H>(hash, job, copier).hash(job.layer.output + tree * job.layer.tree_stride);
}

}  // namespace merklize::detail
