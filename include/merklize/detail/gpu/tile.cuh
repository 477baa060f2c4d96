// The kernel that builds trees. It is compiled once for each hash and each way of reading rows.
#pragma once

#include "merklize/detail/gpu/shared_memory.cuh"

namespace merklize::detail {

/// Where a thread's node comes from and goes to in one turn.
struct Spot {
  /// In its layer.
  u64 index;
  const u8* input;
  /// These are added to the turn's.
  u64 output;
  u32 children;
  u32 kept;
};

/// Says which nodes a tile has. In this one they are neighbours.
template <class H>
class NeighbourWalk {
  /// A spot's `kept` then includes the base of shared memory. That gains Poseidon2 a percent, and costs BLAKE2s two.
  static constexpr bool holds_base = requires { H::Type::resident_threads; };

 public:
  __device__ NeighbourWalk(const TileJob& job, u32 tree) {
    const u64 index = u64{blockIdx.x} * job.width + threadIdx.x;
    next_ = {index, job.input + (i64{tree} * job.input_tree_stride + index * 2 * H::digest_bytes),
             held(tree * job.tree_stride + threadIdx.x * H::digest_bytes), 0,
             held(shared_offset(H::digest_bytes, threadIdx.x) + (holds_base ? shared_address(0) : 0))};
  }

  [[nodiscard]] __device__ static bool is_last() { return blockIdx.x + 1 == gridDim.x; }

  /// For each turn in order. Its index and input hold only in the first layer, which alone needs them.
  __device__ __forceinline__ Spot next(const Turn& turn, u32 thread) {
    asm("" : "+l"(next_.input));
    const Spot spot{next_.index, next_.input, next_.output + u64{tile_} * turn.tile_bytes,
                    thread * shared_pair_bytes(H::digest_bytes), next_.kept};
    next_.index += blockDim.x;
    next_.input += blockDim.x * 2 * H::digest_bytes;
    return spot;
  }

  [[nodiscard]] __device__ __forceinline__ static u8* kept_at(u32 kept) {
    return holds_base ? &in_shared<u8>(kept) : dynamic_shared_memory() + kept;
  }

  /// Is told of each node that is made.
  __device__ void report(const Turn& /*turn*/, u64 /*index*/, const typename H::template Digest<>& /*digest*/) const {}

 private:
  u32 tile_ = blockIdx.x;
  Spot next_;
};

/// A source of rows is made from the kernel's last argument. It has these members, and `digest(hash, step, tree,
/// index)` if it has leaves.
struct NoRows {
  struct Argument {};
  static constexpr bool has_leaves = false;
  template <class H>
  static constexpr bool injects = false;

  __device__ explicit NoRows(const Argument& /*argument*/ = {}) {}

  /// The whole block calls it first. It says whether the block has a tile.
  [[nodiscard]] __device__ static bool prepare(const TileJob& /*job*/, u32 /*tree*/, u32 /*block_bytes*/) {
    return true;
  }

  template <class H>
  [[nodiscard]] __device__ static NeighbourWalk<H> walk(const TileJob& job, u32 tree) {
    return {job, tree};
  }
};

/// For layers whose rows were all hashed ahead.
struct HashedRows : NoRows {
  using NoRows::NoRows;
  template <class H>
  static constexpr bool injects = true;
};

template <class H, class Rows>
class Tile {
  using Digest = typename H::template Digest<>;
  using Children = Array<Digest, 2>;

 public:
  __device__ Tile(const H& hash, const TileJob& job, const Rows& rows, u32 tree)
      : hash_(hash), job_(job), rows_(rows), walk_(rows.template walk<H>(job, tree)), tree_(tree) {}

  __device__ __forceinline__ void build() {
    if constexpr (Rows::template injects<H>) {
      take_turns<true>(0, job_.turns, [&](const Turn& turn, const Spot& spot) { return any_node(turn, spot); });
    } else {
      u32 next = 0;
      if constexpr (Rows::has_leaves) {
        next = job_.first_turns;
        take_turns<false>(0, next,
                          [&](const Turn&, const Spot& spot) { return rows_.digest(hash_, 0, tree_, spot.index); });
        if (next == job_.turns) return;
      }
      take_turns<true>(next, job_.turns,
                       [&](const Turn& turn, const Spot& spot) { return parent(read_children(turn, spot)); });
    }
  }

 private:
  /// Both children, or the only one.
  template <unsigned Count = 2>
  [[nodiscard]] __device__ __forceinline__ Array<Digest, Count> read_children(const Turn& turn,
                                                                              const Spot& spot) const {
    const auto load = [](const u8* from) {
      Array<Digest, Count> children;
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < Count; ++i) children[i] = load_words<Digest>(from + i * sizeof(Digest));
      return children;
    };
    constexpr bool may_have_input = !Rows::has_leaves || Rows::template injects<H>;
    if (may_have_input && turn.has(Turn::reads_input))
      return load(static_cast<const u8*>(__cvta_global_to_generic(reinterpret_cast<std::size_t>(spot.input))));
    return load(dynamic_shared_memory() + (turn.children + spot.children));
  }

  [[nodiscard]] __device__ __forceinline__ Digest parent(const Children& children) const {
    return hash_.node(job_.rule, children[0], children[1]);
  }

  /// A leaf, a parent, or a parent with injected rows, from one copy of each piece of hashing code.
  [[nodiscard]] __device__ __forceinline__ Digest any_node(const Turn& turn, const Spot& spot) const {
    bool has_rows = turn.has(Turn::injects);
    Digest rows{};
    if (has_rows) rows = load_words<Digest>(turn.output + spot.output);
    if constexpr (Rows::has_leaves) {
      if (rows_.has_rows(turn.step)) {
        has_rows = true;
        rows = rows_.digest(hash_, turn.step, tree_, spot.index);
      }
      if (turn.step == 0 && job_.input == nullptr) return rows;
    }
    auto children = read_children(turn, spot);
    MERKLIZE_KEEP_LOOP
    for (bool injects = has_rows;; injects = false) {
      const Digest digest = parent(children);
      if (!injects) return digest;
      children = {digest, rows};
    }
  }

  __device__ __forceinline__ void put(const Turn& turn, const Spot& spot, const Digest& digest) const {
    if (turn.has(Turn::keeps)) store_words(walk_.kept_at(turn.kept + spot.kept), digest);
    if (turn.has(Turn::stores)) store_words<true>(turn.output + spot.output, digest);
    walk_.report(turn, spot.index, digest);
  }

  template <bool HasChildren, class Node>
  __device__ __forceinline__ void take_turns(u32 first, u32 end, const Node& node) {
    const bool is_last = walk_.is_last();
    // These selectors make __byte_perm give the high or the low half of `busy`.
    const u32 busy_half = held(is_last ? 0x4432 : 0x4410);
    const u32 thread = held(threadIdx.x);
    Turn upcoming = job_.turn[first];
    MERKLIZE_KEEP_LOOP
    do {
      const Turn turn = upcoming;
      const Spot spot = walk_.next(turn, thread);
      const u32 busy = __byte_perm(turn.busy, 0, busy_half);
      upcoming = job_.turn[++first];
      if (thread < busy) {
        put(turn, spot, node(turn, spot));
      } else if (is_last && thread == busy && turn.has(Turn::promotes | Turn::pads)) {
        put(turn, spot, HasChildren && turn.has(Turn::promotes) ? read_children<1>(turn, spot)[0] : Digest{});
      }
      if (turn.has(Turn::ends_layer)) __syncthreads();
    } while (first < end);
  }

  const H& hash_;
  const TileJob& job_;
  const Rows& rows_;
  decltype(std::declval<Rows>().template walk<H>(std::declval<TileJob>(), 0)) walk_;
  u32 tree_;
};

/// The minimum of blocks for each multiprocessor, for __launch_bounds__. It is kept low, since ptxas avoids conflicts
/// between register banks when it has registers to spare. BLAKE2s's parents are the exception, and gain 4% from a limit
/// of 64 registers.
template <class H, class Rows>
inline constexpr unsigned least_resident_tiles = [] {
  if constexpr (requires { H::Type::resident_threads; }) return H::Type::resident_threads / max_tile_threads;
  if (H::Type::cost == 1 && !ChunkedLeaf<typename H::Type> && std::is_same_v<Rows, NoRows>) return 4U;
  return sizeof(typename H::Scalar) == 4 && Rows::has_leaves ? 3U : 2U;
}();

template <class H, class Rows>
__global__ void __launch_bounds__(max_tile_threads, least_resident_tiles<H, Rows>)
    build_tiles(const __grid_constant__ H hash, const __grid_constant__ TileJob job,
                const __grid_constant__ typename Rows::Argument argument) {
  await_earlier_kernels();
  const u32 tree = job.first_tree + tree_of_block();
  const Rows rows(argument);
  if (tree < job.end_tree && rows.prepare(job, tree, H::block_bytes)) Tile<H, Rows>(hash, job, rows, tree).build();
}

}  // namespace merklize::detail
