// The top of a tree, where there are too few nodes to fill the card and the time is one hash after another. Each
// thread has at most one node of a layer, and all else that it does overlaps with its hash.
#define MERKLIZE_HASH_FOR_LATENCY

#include <algorithm>

#include "kernels/teams.cuh"

namespace merklize::gpu {
namespace {

template <class H>
class Summit {
  using Digest = H::template Digest<>;
  static constexpr u32 size = H::digest_bytes;
  // Layers take turns in two regions of shared memory, of which the second is half as long.
  static constexpr u32 second_region = max_summit_width / 2 * shared_pair_bytes(size);

 public:
  __device__ Summit(const H& hash, const SummitJob& job, u32 tree)
      : hash_(hash),
        pads_(job.pads),
        steps_(job.steps),
        origin_(blockIdx.x * job.width),
        layer_nodes_((job.children + 1) / 2),
        children_(hash::smaller(job.children - 2 * origin_, 2 * job.width)),
        layer_(job.output + tree * job.tree_stride),
        pairs_(job.input + (i64{tree} * job.input_tree_stride + u64{origin_} * 2 * size)) {}

  /// Makes layers while the block has more than `few` nodes in them, and says whether this warp has more to do. One
  /// with no node leaves, unless it is among the first `needed`, and barriers go on without it.
  template <class Team>
  __device__ __forceinline__ bool climb(const Team& team, u32 few, u32 needed) {
    const u32 warp = threadIdx.x / warp_threads;
    MERKLIZE_KEEP_LOOP
    while (warp < needed || 2 * warp * Team::teams_per_warp < children_) {
      if (children_ <= 2 * few) return warp < needed;
      make_layer(team);
      if (--steps_ == 0) break;
      __syncthreads();
    }
    return false;
  }

 private:
  __device__ static u8* shared() {
    __shared__ Array<uint4, second_region * 3 / 2 / sizeof(uint4)> units;
    return reinterpret_cast<u8*>(&units);
  }

  template <class Team>
  __device__ __forceinline__ void make_layer(const Team& team) {
    using Part = Team::Part;
    const u32 node = team.team();
    const u32 count = (children_ + 1) / 2;
    const bool is_padded = pads_ && layer_nodes_ % 2 == 1 && layer_nodes_ > 1;
    // A thread with no node hashes all the same, so that there is no branch to wait for.
    const u8* from = pairs_ + u64{hash::smaller(node, count - 1)} * stride_;
    Digest right{};
    if (2 * node + 1 < children_) right = load_words<Digest>(from + size);
    Part part = team.pair(hash_, load_words<Digest>(from), right);
    if (2 * node + 1 == children_ && !pads_) part = load_words<Part>(from + team.part_offset());

    const bool writes = node < count && team.has_part();
    u8* output = layer_ + (u64{origin_ + node} * size + team.part_offset());
    if (writes) store_words(shared() + (region_ + shared_offset<H>(node) + team.part_offset()), part);
    if (writes) store_words(output, part);
    if (writes && is_padded && origin_ + node + 1 == layer_nodes_) store_words(output + size, Part{});

    layer_ += u64{layer_nodes_ + (is_padded ? 1 : 0)} * size;
    layer_nodes_ = (layer_nodes_ + 1) / 2;
    origin_ /= 2;
    children_ = count;
    pairs_ = shared() + region_;
    stride_ = shared_pair_bytes(size);
    region_ ^= second_region;
  }

  const H& hash_;
  bool pads_;
  // The next layer: how many are left, the block's first node, all of its nodes, and the block's children.
  u32 steps_;
  u32 origin_;
  u32 layer_nodes_;
  u32 children_;
  u8* layer_;
  const u8* pairs_;
  u32 stride_ = 2 * size;
  u32 region_ = 0;
};

template <class H>
__global__ void __launch_bounds__(max_summit_width, 1)
    build_summit(const __grid_constant__ H hash, const __grid_constant__ SummitJob job) {
  const u32 tree = tree_of_block();
  Summit<H> summit(hash, job, tree);
  await_earlier_kernels();
  if (tree >= job.trees) return;
  if constexpr (IsKeccak<H>) {
    using Team = KeccakTeam<H>;
    if (summit.climb(LoneThread<H>(), job.team_nodes, job.team_nodes > 0 ? Team::warps : 0)) summit.climb(Team(), 0, 0);
  } else {
    summit.climb(LoneThread<H>(), 0, 0);
  }
}

}  // namespace

void launch_summit(Launcher& launcher, const HashFunction& function, SummitJob job) {
  with_hash(function, [&]<class H>(const H& hash) {
    Grid grid{(job.children - 1) / (2 * job.width) + 1, job.trees, std::max(job.width, warp_threads)};
    // Teams pay only while each block has a multiprocessor to itself.
    if (IsKeccak<H> && grid.blocks * grid.trees <= launcher.multiprocessors()) {
      job.team_nodes = KeccakTeam<H>::warps * KeccakTeam<H>::teams_per_warp;
      grid.threads = std::max(grid.threads, KeccakTeam<H>::warps * warp_threads);
    }
    launch(launcher, build_summit<H>, grid, hash, job);
  });
}

}  // namespace merklize::gpu
