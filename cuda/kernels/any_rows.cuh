// The reader and the walk that serve every source and scheme.
#pragma once

#include "kernels/tile.cuh"
#include "rows/leaf.hpp"

namespace merklize::gpu {

[[nodiscard]] __device__ __forceinline__ u64 queried_leaf(const PathQueries& queries) {
  return queries.positions[blockIdx.x] >> queries.shift;
}

template <class H>
class AnyWalk {
 public:
  __device__ AnyWalk(const TileJob& job, const AnyRows& rows, u32 tree)
      : job_(job),
        rows_(rows),
        tree_(tree),
        origin_(rows.walk == Walk::queries ? queried_leaf(rows.queries) & -u64{job.width}
                                           : u64{blockIdx.x} * job.width) {}

  [[nodiscard]] __device__ bool is_last() const { return origin_ + job_.width >= job_.nodes; }

  [[nodiscard]] __device__ __forceinline__ Spot next(const Turn& turn, u32 thread) const {
    u32 slot = turn.first_node + thread;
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
            shared_offset<H>(slot) - shared_offset<H>(turn.first_node)};
  }

  __device__ void report(const Turn& turn, u64 index, const typename H::template Digest<>& digest) const {
    const PathQueries& queries = rows_.queries;
    if (rows_.walk == Walk::queries && (index ^ 1) == queried_leaf(queries) >> turn.step) {
      store_words(queries.paths + (blockIdx.x * queries.path_bytes + turn.step * sizeof digest), digest);
    }
  }

 private:
  const TileJob& job_;
  const AnyRows& rows_;
  u32 tree_;
  u64 origin_;
};

/// The state that leaf `index` begins with, and a reader at the same point.
template <class H>
__device__ __forceinline__ auto resume(const H& hash, const Resumed& resumed, MessageReader& reader, u64 tree,
                                       u64 index) {
  auto state = hash.template start<typename H::Scalar>();
  if (resumed.bytes > 0) {
    state.chain = load_words<Chain>(resumed.states +
                                    (tree * resumed.tree_stride + lifted_row(index, resumed.lift) * sizeof(Chain)));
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
    return rows.walk != Walk::queries || queried_leaf(rows.queries) < job.nodes;
  }

  [[nodiscard]] __device__ bool has_rows(u32 step) const { return rows.messages[step].segments > 0; }

  template <class H>
  [[nodiscard]] __device__ AnyWalk<H> walk(const TileJob& job, u32 tree) const {
    return {job, rows, tree};
  }

  template <class H>
  [[nodiscard]] __device__ __forceinline__ typename H::template Digest<> digest(const H& hash, u32 step, u64 tree,
                                                                                u64 index) const {
    using Word = typename H::Scalar;
    MessageReader reader(&rows.segments[0], rows.messages[step], tree, index);
    if constexpr (Partitioned) {
      return digest_in_pieces(hash, reader, rows.rule);
    } else {
      if (rows.rule.prehashed) return read_digest<H>(rows.segments[0], tree, index);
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
