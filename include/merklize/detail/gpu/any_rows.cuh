// The leaves and the walk that serve every source and scheme.
#pragma once

#include "merklize/detail/gpu/readings.cuh"
#include "merklize/detail/gpu/tile.cuh"

namespace merklize::detail {

__device__ __forceinline__ u16* order_of_rows(const AnyRows& rows) {
  return reinterpret_cast<u16*>(dynamic_shared_memory() + rows.table_offset + length_classes * sizeof(u32));
}

/// A counting sort of a tile's ragged rows, by their number of blocks. The whole block calls it.
__device__ __forceinline__ void order_by_length(const AnyRows& rows, const TileJob& job, u32 block_bytes) {
  auto* counts = reinterpret_cast<u32*>(dynamic_shared_memory() + rows.table_offset);
  const u64 origin = u64{blockIdx.x} * job.width;
  const auto count = static_cast<u32>(smaller<u64>(job.width, job.nodes - origin));
  const u64* offsets = rows.segments[0].offsets + origin;
  const auto count_in = [&](u32 slot) {
    const u32 blocks = static_cast<u32>(offsets[slot + 1] - offsets[slot]) / block_bytes;
    // The exponent and four more bits of a float: a class for each of the first 16 lengths, and then ever wider ones.
    const u32 kind = (__float_as_uint(static_cast<float>(blocks + 16)) - __float_as_uint(16.0F)) >> 19;
    return atomicAdd(&counts[smaller(kind, length_classes - 1)], 1);
  };
  if (threadIdx.x < length_classes) counts[threadIdx.x] = 0;
  __syncthreads();
  for (u32 slot = threadIdx.x; slot < count; slot += blockDim.x) count_in(slot);
  __syncthreads();
  if (threadIdx.x < warp_threads) {
    uint4& four = reinterpret_cast<uint4*>(counts)[threadIdx.x];
    const uint4 own = four;
    u32 end = own.x + own.y + own.z + own.w;
    for (u32 back = 1; back < warp_threads; back *= 2) {
      const u32 before = __shfl_up_sync(~0U, end, back);
      if (threadIdx.x >= back) end += before;
    }
    const u32 third = end - own.w - own.z;
    four = {third - own.y - own.x, third - own.y, third, end - own.w};
  }
  __syncthreads();
  // Every other turn of a full tile gives its longest rows to the first warp, so that all warps end together.
  const u32 mirror = count == job.width && count > blockDim.x ? blockDim.x - warp_threads : 0;
  for (u32 slot = threadIdx.x; slot < job.width; slot += blockDim.x) {
    const u32 place = slot < count ? count_in(slot) : slot;
    order_of_rows(rows)[(place & blockDim.x) == 0 ? place : place ^ mirror] = static_cast<u16>(slot);
  }
  __syncthreads();
}

template <class H>
class AnyWalk {
 public:
  __device__ AnyWalk(const TileJob& job, const AnyRows& rows, u32 tree)
      : job_(job),
        rows_(rows),
        tree_(tree),
        origin_(rows.walk == Walk::queries ? rows.queries.leaf(blockIdx.x) & -u64{job.width}
                                           : u64{blockIdx.x} * job.width) {}

  [[nodiscard]] __device__ bool is_last() const { return origin_ + job_.width >= job_.nodes; }

  [[nodiscard]] __device__ __forceinline__ Spot next(const Turn& turn, u32 thread) const {
    u32 slot = turn.first_node + thread;
    if (rows_.walk == Walk::by_length && turn.step == 0 && slot < job_.width) slot = order_of_rows(rows_)[slot];
    u64 index = (origin_ >> turn.step) + slot;
    if (rows_.walk == Walk::bit_reversed) {
      // Neighbouring threads take the same node of different subtrees.
      const u32 height = job_.steps - 1 - turn.step;
      const u32 log_subtrees = __ffs(static_cast<int>(job_.width)) - job_.steps;
      const u32 subtree = slot & ((1U << log_subtrees) - 1);
      const u32 within = slot >> log_subtrees;
      const u64 root =
          reverse_bits((u64{blockIdx.x} << log_subtrees) + subtree, ceil_log2(job_.nodes) + 1 - job_.steps);
      slot = (subtree << height) + within;
      index = (root << height) + within;
    }
    return {index, job_.input + (i64{tree_} * job_.input_tree_stride + index * 2 * H::digest_bytes),
            tree_ * job_.tree_stride + (index - turn.first_node) * H::digest_bytes,
            (slot - turn.first_node) * shared_pair_bytes(H::digest_bytes),
            shared_offset(H::digest_bytes, slot) - shared_offset(H::digest_bytes, turn.first_node)};
  }

  [[nodiscard]] __device__ __forceinline__ static u8* kept_at(u32 kept) { return dynamic_shared_memory() + kept; }

  __device__ void report(const Turn& turn, u64 index, const typename H::template Digest<>& digest) const {
    if (rows_.walk == Walk::queries && (index ^ 1) == rows_.queries.leaf(blockIdx.x) >> turn.step) {
      store_words(rows_.paths + (blockIdx.x * rows_.path_bytes + turn.step * sizeof digest), digest);
    }
  }

 private:
  const TileJob& job_;
  const AnyRows& rows_;
  u32 tree_;
  u64 origin_;
};

/// A prehashed leaf.
template <class Digest>
__device__ __forceinline__ Digest read_digest(const Segment& segment, u64 tree, u64 index) {
  Array<u32, sizeof(Digest) / 4> words{};
  if (segment.is_plain_line() && segment.alignment >= 4) {
    load_packed<4>(words, 0, sizeof words, cell(segment, locate_run(segment, tree, index).offset, 0));
  } else {
    MERKLIZE_KEEP_LOOP
    for (u32 number = 0, filled = 0; filled < sizeof words; ++number, filled += segment.run_bytes) {
      load_slowly(words, filled, filled + segment.run_bytes, segment, locate_run(segment, tree, index, number).offset,
                  0, segment.unit > 0);
    }
    if (segment.unit > 0) encode(segment.encoding, words, 0, sizeof words);
  }
  Digest digest;
  memcpy(&digest, &words, sizeof digest);
  return digest;
}

/// The leaves of any matrices. `Reading` is one of the ways in readings.cuh.
template <class Reading, bool InPieces = false>
class AnyLeaves {
 public:
  using Argument = AnyRows;
  static constexpr bool has_leaves = true;
  template <class H>
  static constexpr bool injects = H::features.injects && !InPieces && !std::is_same_v<Reading, LineReading>;

  __device__ explicit AnyLeaves(const AnyRows& rows) : rows_(rows) {}

  [[nodiscard]] __device__ __forceinline__ bool prepare(const TileJob& job, u32 tree, u32 block_bytes) const {
    if (rows_.walk == Walk::queries && !is_good_query(rows_.queries, blockIdx.x, job.nodes, rows_.segments[0]))
      return false;
    if (!std::is_same_v<Reading, WordReading> && rows_.walk == Walk::by_length)
      order_by_length(rows_, job, block_bytes);
    Reading::prepare(rows_, tree);
    return true;
  }

  [[nodiscard]] __device__ bool has_rows(u32 step) const { return rows_.messages[step].segments > 0; }

  template <class H>
  [[nodiscard]] __device__ AnyWalk<H> walk(const TileJob& job, u32 tree) const {
    return {job, rows_, tree};
  }

  template <class H>
  [[nodiscard]] __device__ __forceinline__ auto digest(const H& hash, u32 step, u64 tree, u64 index) const {
    if constexpr (std::is_same_v<Reading, AnyReading> && !InPieces) {
      if (rows_.rule.kind == LeafRule::Kind::prehashed)
        return read_digest<typename H::template Digest<>>(rows_.segments[0], tree, index);
    }
    auto reader = Reading::reader(rows_, step, tree, index);
    if constexpr (InPieces && std::is_same_v<Reading, WordReading>) {
      PieceWords words{{}, reader};
      return hash.leaf_in_pieces(rows_.rule, words, reader.length());
    } else if constexpr (InPieces) {
      return hash.leaf_in_pieces(rows_.rule, reader, reader.length());
    } else if constexpr (H::features.lifts && !std::is_same_v<Reading, LineReading>) {
      const Resumed& resumed = rows_.resumed;
      reader.skip(resumed.skipped);
      SavedWords store(resumed.states, tree, index);
      return hash.resume(store, reader, resumed.done, reader.length() - resumed.skipped, true);
    } else if constexpr (H::features.tags && std::is_same_v<Reading, WordReading>) {
      TaggedWords tagged(reader, reader.length() - rows_.rule.tag_bytes(), rows_.rule.tag_bytes());
      return hash.leaf(tagged, reader.length());
    } else {
      return hash.leaf(reader, reader.length());
    }
  }

 private:
  const AnyRows& rows_;
};

}  // namespace merklize::detail
