// Hashes long folded leaves with a thread for each chunk, so that shared memory holds about 1 KiB for each thread.
#pragma once

#include "merklize/detail/gpu/folded_band.cuh"

namespace merklize::detail {

/// Gathers a chunk's blocks from its leaf's strips. Threads differ in their chunks, so the places come from shared
/// memory.
class FoldedChunkReader : public hash::SparingReader {
  static constexpr unsigned block_words = folded_block_bytes / 4;

 public:
  __device__ __forceinline__ FoldedChunkReader(const FoldedChunksJob& job, u32 leaf, u32 chunk, Encoding encoding)
      : leaf_(leaf),
        entry_(reinterpret_cast<const uint4*>(dynamic_shared_memory() + FoldedChunksJob::places) + chunk),
        chunks_(job.chunks),
        encoding_(encoding) {
    find_next_block();
  }

  template <class Block>
  __device__ __forceinline__ void operator()(Block& block, u32 /*bytes*/) {
    Array<u32, block_words> words;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < block_words; ++i) words[i] = in_shared<u32>(leaf_ + places_[i]);
    find_next_block();
    encode(encoding_, words, 0, sizeof words);
    hand_over(block, words);
  }

 private:
  __device__ __forceinline__ void find_next_block() {
    Array<uint4, block_words / 4> fours;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < block_words / 4; ++i, entry_ += chunks_) fours[i] = *entry_;
    memcpy(&places_, &fours, sizeof places_);
  }

  u32 leaf_;
  /// With a 32-bit address in its place, the optimiser of CUDA 13.0 never ends.
  const uint4* entry_;
  u32 chunks_;
  Encoding encoding_;
  Array<u32, block_words> places_;
};

/// A warp takes one of its block's bands in each turn. Every chunk but the first also begins the right child of one
/// parent, which its thread makes a turn later for each level. So all of a turn's parents take a single compression.
template <class H>
class FoldedChunks {
 public:
  __device__ __forceinline__ FoldedChunks(const H& hash, const FoldedChunksJob& job, const Band<false>& band, u64 tree)
      : hash_(hash), job_(job), band_(band), output_(job.layer.output + tree * job.layer.tree_stride) {}

  __device__ __forceinline__ void hash() const {
    if (lane_ == 0) await_start();
    // Thread i has the first leaf of the band that was taken i turns ago.
    u32 history = no_band;
    MERKLIZE_KEEP_LOOP
    for (u32 turn = levels_;; ++turn) {
      const u32 first = take_band();
      const u32 ending = __shfl_sync(~0U, history, static_cast<int>(levels_ - 1));
      if (turn > levels_ && chunk_ > 0 && chunk_ < job_.chunks) make_parent(turn, ending);
      history = __shfl_up_sync(~0U, history, 1);
      if (lane_ == 0) history = first;
      if (__all_sync(~0U, lane_ >= levels_ || history == no_band ? 1 : 0) != 0) return;
      if (first == no_band) continue;
      await_warps_copies();
      if (lane_ == 0) atomicInc(count(FoldedChunksJob::arrived), ~0U);
      if (chunk_ < job_.chunks) make_chain(turn);
    }
  }

 private:
  static constexpr u32 no_band = ~0U;

  __device__ __forceinline__ static u32* count(u32 offset) { return &in_shared<u32>(shared_address(offset)); }

  /// Warps start one after another. Together they would all wait for memory, and then all hash while it stands idle.
  __device__ __forceinline__ void await_start() const {
    constexpr unsigned nanoseconds = 100;
    while (atomicOr(count(FoldedChunksJob::arrived), 0) < smaller(threadIdx.x / warp_threads, job_.block_bands))
      __nanosleep(nanoseconds);
  }

  /// Begins to copy a band that no warp has taken, and gives its first leaf.
  [[nodiscard]] __device__ __forceinline__ u32 take_band() const {
    __syncwarp();
    const u32 taken = __shfl_sync(~0U, lane_ == 0 ? atomicInc(count(FoldedChunksJob::taken), ~0U) : 0, 0);
    if (taken >= job_.block_bands) return no_band;
    const u32 first = job_.layer.first_leaf(blockIdx.x * job_.block_bands + taken);
    band_.fetch(first);
    return first;
  }

  [[nodiscard]] __device__ __forceinline__ u8* chain_of(u32 turn, u32 lane) const {
    return &in_shared<u8>(band_.end() + (turn % levels_ * warp_threads + lane) * sizeof(Chain));
  }

  __device__ __forceinline__ void make_chain(u32 turn) const {
    const auto chain = [&](Encoding encoding) {
      FoldedChunkReader read(job_, leaf_, chunk_, encoding);
      const u32 bytes = smaller(job_.layer.bytes - chunk_ * job_.chunk_bytes, job_.chunk_bytes);
      return hash_.ordinary().template chunk_chain<u32>(chunk_, read, bytes);
    };
    // Raw words get a copy of the hash with no branch in it, where the loads can mingle with the rounds.
    store_words(chain_of(turn, lane_),
                job_.layer.encoding == Encoding::raw ? chain(Encoding::raw) : chain(job_.layer.encoding));
  }

  /// A parent takes its left child's place. `ending` is the first leaf of the band whose digests are due. For a turn
  /// that had no band, it joins chains that nothing needs.
  __device__ __forceinline__ void make_parent(u32 turn, u32 ending) const {
    const u32 level = __ffs(static_cast<int>(chunk_));
    const bool is_root = level == levels_;
    u8* left = chain_of(turn - level, lane_ - (job_.layer.band_leaves << (level - 1)));
    const u8* right = chain_of(turn - level, lane_);
    const Chain joined = hash_.ordinary().join_chains(load_words<Chain>(left), load_words<Chain>(right), is_root);
    store_words(left, joined);
    if (!is_root || ending == no_band) return;
    store_words<true>(output_ + u64{ending + band_.my_number()} * H::digest_bytes,
                      hash_.finish(hash::slice<0, H::digest_bytes / 4>(joined)));
  }

  const H& hash_;
  const FoldedChunksJob& job_;
  const Band<false>& band_;
  u8* output_;
  u32 levels_ = job_.levels();
  u32 lane_ = threadIdx.x % warp_threads;
  u32 leaf_ = band_.my_leaf();
  u32 chunk_ = lane_ / job_.layer.band_leaves;
};

template <class H>
__global__ void __launch_bounds__((warp_threads * max_folded_chunk_warps), 1)
    hash_folded_chunks(const __grid_constant__ H hash, const __grid_constant__ FoldedChunksJob job,
                       const __grid_constant__ Segments segments) {
  await_earlier_kernels();
  const u64 tree = tree_of_block();
  if (tree >= job.layer.trees) return;
  if (threadIdx.x < FoldedChunksJob::places) dynamic_shared_memory()[threadIdx.x] = 0;
  auto* places = reinterpret_cast<u32*>(dynamic_shared_memory() + FoldedChunksJob::places);
  MERKLIZE_KEEP_LOOP
  for (u32 entry = threadIdx.x; FoldedChunksJob::places + 4 * entry < job.table(); entry += blockDim.x)
    places[entry] = job.place(&segments[0], entry);
  const Band<false> band(job.layer, segments, tree, job.band(threadIdx.x / warp_threads), job.table());
  FoldedChunks<H>(hash, job, band, tree).hash();
}

}  // namespace merklize::detail
