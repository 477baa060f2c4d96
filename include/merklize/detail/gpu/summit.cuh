// The top of a tree, where there are too few nodes to fill the card and the time is one hash after another. Each
// thread has at most one node of a layer, and all else that it does overlaps with its hash.
#pragma once

#include "merklize/detail/gpu/teams.cuh"

namespace merklize::detail {

/// One block's way up.
template <class H>
class Summit {
  static constexpr u32 size = H::digest_bytes;
  // Layers take turns in two regions, of which the second is half as long.
  static constexpr u32 second_region = max_summit_width / 2 * shared_pair_bytes(size);

 public:
  __device__ __forceinline__ explicit Summit(const SummitJob& job)
      : pads_(job.pads),
        has_odd_layers_(job.children % 2 == 1 || (job.children & (job.children - 1)) != 0),
        steps_(job.steps),
        origin_(blockIdx.x * job.width),
        layer_nodes_((job.children + 1) / 2),
        children_(smaller(job.children - 2 * origin_, 2 * job.width)),
        layer_(job.output),
        input_(job.input + u64{origin_} * 2 * size) {}

  /// Says whether the block has a tree.
  __device__ __forceinline__ bool find_tree(const SummitJob& job) {
    // Unlike an `if`, a loop stays a branch.
    MERKLIZE_KEEP_LOOP
    for (u32 is_later = smaller(blockIdx.y | blockIdx.z, 1U); is_later > 0; --is_later) {
      const u32 tree = tree_of_block();
      if (tree >= job.trees) return false;
      layer_ += tree * job.tree_stride;
      input_ += i64{tree} * job.input_tree_stride;
    }
    return true;
  }

  /// Puts the children where teams look for them, with zeros for a missing last one.
  __device__ __forceinline__ void bring_children() const {
    using Digest = typename H::template Digest<>;
    if (threadIdx.x < round_up(children_, 2U)) {
      const Digest child = threadIdx.x < children_ ? load_words<Digest>(input_ + threadIdx.x * size) : Digest{};
      store_words(shared(second_region + shared_offset(size, threadIdx.x)), child);
    }
    __syncthreads();
  }

  /// Makes layers until the next has at most `rest` nodes, and says whether this warp has more to do.
  template <class Crew>
  __device__ __forceinline__ bool climb(const Crew& crew, u32 rest) {
    const u32 node = threadIdx.x / Crew::threads;
    const u32 warp_start = __shfl_sync(~0U, threadIdx.x, 0);
    const u32 kept = shared_offset(size, node);
    const u8* pairs = Crew::threads == 1 ? input_ : shared(region_ ^ second_region);
    u32 stride = Crew::threads == 1 ? 2 * size : shared_pair_bytes(size);

    // A warp leaves once it has no node, now or in teams, and barriers go on without it.
    MERKLIZE_KEEP_LOOP
    while (2 * (warp_start / Crew::threads) < children_ || warp_start / Team<H>::threads < rest) {
      const u32 count = (children_ + 1) / 2;
      // A thread with no node hashes all the same, so that the loop has no branch to wait for.
      const u8* pair = pairs + (Crew::threads == 1 ? smaller(node, count - 1) : node) * stride;
      auto digest = crew.parent(pair, 2 * node + 1 < children_);
      u8* output = layer_ + u64{origin_ + node} * size;
      layer_ += u64{layer_nodes_} * size;
      if (__builtin_expect(has_odd_layers_, 0)) {
        if (2 * node + 1 == children_ && !pads_) digest = crew.load(pair);
        if (pads_ && layer_nodes_ % 2 == 1 && layer_nodes_ > 1) {
          layer_ += size;
          if (origin_ + node + 1 == layer_nodes_ && node < count) {
            crew.store(shared(region_ + kept + size), {});
            crew.store(output + size, {});
          }
        }
      }
      if (node < count) crew.store(shared(region_ + kept), digest);
      if (node < count) crew.store(output, digest);
      layer_nodes_ = (layer_nodes_ + 1) / 2;
      origin_ /= 2;
      children_ = count;
      if (--steps_ == 0) break;

      __syncthreads();
      pairs = shared(region_);
      stride = shared_pair_bytes(size);
      region_ ^= second_region;
      if (rest > 0 && children_ <= 2 * rest) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] __device__ __forceinline__ static u32 find_regions() {
    __shared__ alignas(16) Array<u8, second_region * 3 / 2> bytes;
    return held(static_cast<u32>(__cvta_generic_to_shared(&bytes)));
  }

  [[nodiscard]] __device__ __forceinline__ u8* shared(u32 offset) const {
    return static_cast<u8*>(__cvta_shared_to_generic(regions_ + offset));
  }

  u32 regions_ = find_regions();
  bool pads_;
  bool has_odd_layers_;
  u32 steps_;
  /// The block's first node in the next layer, and how many nodes that has.
  u32 origin_;
  u32 layer_nodes_;
  /// How many children of that layer the block has.
  u32 children_;
  u32 region_ = 0;
  u8* layer_;
  const u8* input_;
};

template <class H>
__global__ void __launch_bounds__(max_summit_width, 1)
    build_summit(const __grid_constant__ H hash, const __grid_constant__ SummitJob job) {
  admit_next_kernel();
  Summit<H> summit(job);
  if (!summit.find_tree(job)) return;
  await_earlier_kernels();
  constexpr u32 team = Team<H>::threads;
  if (team > 1 && job.width <= team_nodes(team)) {
    summit.bring_children();
  } else if (!summit.climb(Solo<H>{hash}, team > 1 ? team_nodes(team) : 0)) {
    return;
  }
  if constexpr (team > 1) summit.climb(Team<H>{hash}, 0);
}

}  // namespace merklize::detail
