// The kernel that builds trees. It is compiled once for each hash and each way of reading rows.
#pragma once

#include "kernels/common.cuh"
#include "rows/node.hpp"

namespace merklize::gpu {

/// A node of a tile: its place in shared memory, and its index counted from the tile's origin.
template <class Offset>
struct Spot {
  u32 slot;
  Offset offset;
};

/// The walk of a tile whose nodes are neighbours.
struct NeighbourWalk {
  __device__ explicit NeighbourWalk(const TileJob& job) : first(u64{blockIdx.x} * job.width) {}

  [[nodiscard]] __device__ u64 origin(u32 step) const { return first >> step; }
  [[nodiscard]] __device__ static Spot<u32> spot(u32 /*step*/, u32 turn) { return {turn, turn}; }
  template <class Digest>
  __device__ void report(u32 /*step*/, u64 /*index*/, const Digest& /*digest*/) const {}

  u64 first;
};

/// A reader of rows is a kernel argument with `digest(hash, message, tree, index)` and these members.
struct NoRows {
  static constexpr bool has_leaves = false;
  template <class H>
  static constexpr bool injects = false;

  [[nodiscard]] __device__ static bool has_tile(const TileJob& /*job*/) { return true; }
  [[nodiscard]] __device__ static NeighbourWalk walk(const TileJob& job) { return NeighbourWalk(job); }
};

template <class H, class Rows>
class Tile {
  using Digest = typename H::template Digest<>;
  static constexpr u32 size = H::digest_bytes;
  static constexpr u32 pair_bytes = shared_pair_bytes(size);

 public:
  __device__ Tile(const H& hash, const TileJob& job, const Rows& rows, u64 tree, u8* shared)
      : hash_(hash), job_(job), rows_(rows), walk_(rows.walk(job)), tree_(tree), kept_(shared), spare_(shared + job.width / 2 * pair_bytes) {}

  __device__ void build() {
    if constexpr (!Rows::has_leaves || Rows::template injects<H>) {
      children_ = job_.input + (static_cast<i64>(tree_) * job_.input_tree_stride + walk_.origin(0) * 2 * size);
    }
    u32 step = 0;
    if constexpr (Rows::template injects<H>) {
      for (; step < job_.steps; ++step) make_layer(step, [&](u64 index, const u8* children, bool is_pair) { return any_node(step, index, children, is_pair); });
    } else {
      if constexpr (Rows::has_leaves) {
        make_layer(step++, [&](u64 index, const u8*, bool) { return rows_.digest(hash_, job_.step[0].message, tree_, index); });
      }
      for (; step < job_.steps; ++step) make_layer(step, [&](u64, const u8* children, bool is_pair) { return parent(children, is_pair); });
    }
  }

 private:
  [[nodiscard]] __device__ __forceinline__ Digest parent(const u8* children, bool is_pair) const {
    const auto left = load_words<Digest>(children);
    if (!is_pair) return left;
    return node_of(hash_, left, load_words<Digest>(children + size), job_.sorts_pairs, job_.tags);
  }

  /// A leaf, a parent, or a parent with injected rows, from one copy of each piece of hashing code.
  [[nodiscard]] __device__ __forceinline__ Digest any_node(u32 step, u64 index, const u8* children, bool is_pair) const {
    const Message& message = job_.step[step].message;
    Digest rows{};
    if (message.segments > 0) rows = rows_.digest(hash_, message, tree_, index);
    if (step == 0 && job_.input == nullptr) return rows;
    Digest left = load_words<Digest>(children);
    if (!is_pair) return left;
    Digest right = load_words<Digest>(children + size);
    MERKLIZE_KEEP_LOOP
    for (bool injects = message.segments > 0;; injects = false) {
      left = node_of(hash_, left, right, job_.sorts_pairs, job_.tags);
      if (!injects) return left;
      right = rows;
    }
  }

  template <class Node>
  __device__ __forceinline__ void make_layer(u32 step, const Node& node) {
    const TileStep& layer = job_.step[step];
    const u64 origin = walk_.origin(step);
    const u32 width = job_.width >> step;
    const auto count = static_cast<u32>(hash::smaller<u64>(width, layer.nodes - origin));
    const auto pairs = static_cast<u32>(hash::smaller<u64>(width, layer.pairs - origin));
    u8* const output = layer.output + (tree_ * job_.tree_stride + origin * size);
    const bool is_last = step + 1 == job_.steps;
    const u32 stride = step == 0 ? 2 * size : pair_bytes;
    const auto keep = [&](const auto& spot, const Digest& digest) {
      if (!is_last) store_words(kept_ + (spot.slot / 2 * pair_bytes + spot.slot % 2 * size), digest);
      if (layer.output != nullptr) store_words(output + u64{spot.offset} * size, digest);
    };

    if (layer.is_padded && threadIdx.x == 0 && origin + count == layer.nodes) keep(Spot<u32>{count, count}, Digest{});
    MERKLIZE_KEEP_LOOP
    for (u32 turn = threadIdx.x; turn < count; turn += blockDim.x) {
      const auto spot = walk_.spot(step, turn);
      const Digest digest = node(origin + spot.offset, children_ + u64{step == 0 ? spot.offset : spot.slot} * stride, turn < pairs);
      keep(spot, digest);
      walk_.report(step, origin + spot.offset, digest);
    }
    if (is_last) return;
    __syncthreads();
    children_ = kept_;
    kept_ = spare_;
    spare_ = const_cast<u8*>(children_);  // NOLINT(*-const-cast)
  }

  const H& hash_;
  const TileJob& job_;
  const Rows& rows_;
  decltype(std::declval<Rows>().walk(std::declval<TileJob>())) walk_;
  u64 tree_;
  const u8* children_ = nullptr;
  u8* kept_;
  u8* spare_;
};

template <class H, class Rows>
__global__ void __launch_bounds__(max_tile_threads) build_tiles(const __grid_constant__ H hash, const __grid_constant__ TileJob job, const __grid_constant__ Rows rows) {
  extern __shared__ uint4 shared[];
  await_earlier_kernels();
  const u64 tree = job.first_tree + tree_of_block();
  if (tree < job.end_tree && rows.has_tile(job)) Tile<H, Rows>(hash, job, rows, tree, reinterpret_cast<u8*>(shared)).build();
}

template <class H, class Rows>
void launch_tiles(Launcher& launcher, const H& hash, const TileLaunch& tiles, const Rows& rows) {
  const TileJob& job = tiles.job;
  // The first layer is kept if there is a second, and the second if there is a third. Later ones take their places.
  const u32 pairs = (job.steps > 1 ? job.width / 2 : 0) + (job.steps > 2 ? job.width / 4 : 0);
  launch(launcher, build_tiles<H, Rows>, tiles.tiles, job.end_tree - job.first_tree, tiles.threads, std::size_t{pairs} * shared_pair_bytes(H::digest_bytes), hash, job, rows);
}

}  // namespace merklize::gpu
