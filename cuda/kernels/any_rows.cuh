// The reader and the walk that serve every source and scheme.
#pragma once

#include "kernels/tile.cuh"
#include "rows/leaf.hpp"

namespace merklize::gpu {

class AnyWalk {
 public:
  __device__ AnyWalk(const TileJob& job, const AnyRows& rows) : job_(job), rows_(rows) {
    if (rows.walk == Walk::in_order) first_ = u64{blockIdx.x} * job.width;
    if (rows.walk == Walk::queries) first_ = position(rows.queries) & -u64{job.width};
  }

  [[nodiscard]] __device__ static u64 position(const PathQueries& queries) { return queries.positions[blockIdx.x] >> queries.shift; }

  [[nodiscard]] __device__ u64 origin(u32 step) const { return first_ >> step; }

  [[nodiscard]] __device__ Spot<u64> spot(u32 step, u32 turn) const {
    if (rows_.walk != Walk::bit_reversed) return {turn, turn};
    // Neighbouring threads take the same node of different subtrees.
    const u32 height = job_.steps - 1 - step;
    const u32 log_subtrees = __ffs(static_cast<int>(job_.width)) - job_.steps;
    const u32 subtree = turn & ((1U << log_subtrees) - 1);
    const u32 within = turn >> log_subtrees;
    const u64 root = reverse_bits((u64{blockIdx.x} << log_subtrees) + subtree, ceil_log2(job_.step[job_.steps - 1].nodes));
    return {(subtree << height) + within, (root << height) + within};
  }

  template <class Digest>
  __device__ void report(u32 step, u64 index, const Digest& digest) const {
    const PathQueries& queries = rows_.queries;
    if (rows_.walk == Walk::queries && (index ^ 1) == position(queries) >> step) {
      store_words(queries.paths + (blockIdx.x * queries.path_bytes + step * sizeof digest), digest);
    }
  }

 private:
  const TileJob& job_;
  const AnyRows& rows_;
  u64 first_ = 0;
};

/// The state that leaf `index` begins with, and a reader at the same point.
template <class H>
__device__ __forceinline__ auto resume(const H& hash, const Resumed& resumed, MessageReader& reader, u64 tree, u64 index) {
  auto state = hash.template start<typename H::Scalar>();
  if (resumed.bytes > 0) {
    state.chain = load_words<Chain>(resumed.states + (tree * resumed.tree_stride + lifted_row(index, resumed.lift) * sizeof(Chain)));
    state.bytes = resumed.bytes;
    reader.skip(resumed.bytes);
  }
  return state;
}

template <bool Partitioned>
struct AnyLeaves {
  static constexpr bool has_leaves = true;
  template <class H>
  static constexpr bool injects = may_inject<H> && !Partitioned;

  AnyRows rows;

  [[nodiscard]] __device__ bool has_tile(const TileJob& job) const {
    return rows.walk != Walk::queries || AnyWalk::position(rows.queries) < job.step[0].nodes;
  }

  [[nodiscard]] __device__ AnyWalk walk(const TileJob& job) const { return {job, rows}; }

  template <class H>
  [[nodiscard]] __device__ __forceinline__ typename H::template Digest<> digest(const H& hash, const Message& message, u64 tree, u64 index) const {
    using Word = typename H::Scalar;
    MessageReader reader(&rows.segments[0], message, tree, index);
    if constexpr (Partitioned) {
      return digest_in_pieces(hash, reader, rows.rule);
    } else {
      if (rows.rule.prehashed) return read_digest<H>(reader);
      if constexpr (may_lift<H>) {
        const auto state = resume(hash, rows.resumed, reader, tree, index);
        return hash::read_blocks<Word>(hash, state, reader, reader.length() - rows.resumed.bytes).digest();
      } else {
        return hash::read_message<Word, leaf_chunk_depth>(hash, reader, reader.length()).digest();
      }
    }
  }
};

}  // namespace merklize::gpu
