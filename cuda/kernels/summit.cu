// The top of a tree, where there are too few nodes to fill the card and the time is one hash after another. Each
// thread has at most one node of a layer, and all else that it does overlaps with its hash.
#define MERKLIZE_HASH_FOR_LATENCY

#include "kernels/common.cuh"

namespace merklize::gpu {
namespace {

template <class H>
__global__ void __launch_bounds__(max_summit_width, 1)
    build_summit(const __grid_constant__ H hash, const __grid_constant__ SummitJob job) {
  using Digest = typename H::template Digest<>;
  constexpr u32 size = H::digest_bytes;
  // Layers take turns in two regions, of which the second is half as long.
  constexpr u32 second_region = max_summit_width / 2 * shared_pair_bytes(size);
  __shared__ alignas(16) Array<u8, second_region * 3 / 2> shared;

  const u32 tree = tree_of_block();
  const u32 node = threadIdx.x;
  u32 origin = blockIdx.x * job.width;
  u32 layer_nodes = (job.children + 1) / 2;
  u32 children = hash::smaller(job.children - 2 * origin, 2 * job.width);
  u8* layer = job.output + (tree * job.tree_stride + node * size);
  const u8* pair = job.input + (i64{tree} * job.input_tree_stride + u64{origin} * 2 * size);
  u32 stride = 2 * size;
  const u32 kept = shared_offset<H>(node);
  u32 region = 0;

  await_earlier_kernels();
  if (tree >= job.trees) return;

  // A warp leaves once it has no node, and barriers go on without it.
  MERKLIZE_KEEP_LOOP
  for (u32 steps = job.steps; 2 * (node - node % warp_threads) < children;) {
    const u32 count = (children + 1) / 2;
    const bool is_padded = job.pads && layer_nodes % 2 == 1 && layer_nodes > 1;
    // A thread with no node hashes all the same, so that the loop has no branch to wait for.
    const u8* from = pair + u64{hash::smaller(node, count - 1)} * stride;
    const bool is_lone = 2 * node + 1 == children;
    Digest right{};
    if (2 * node + 1 < children) right = load_words<Digest>(from + size);
    Digest digest = hash::pair(hash, load_words<Digest>(from), right);
    if (is_lone && !job.pads) digest = load_words<Digest>(from);

    u8* output = layer + u64{origin} * size;
    if (node < count) store_words(&shared[region + kept], digest);
    if (node < count) store_words(output, digest);
    if (is_padded && origin + node + 1 == layer_nodes) store_words(output + size, Digest{});
    layer += u64{layer_nodes + (is_padded ? 1 : 0)} * size;
    layer_nodes = (layer_nodes + 1) / 2;
    origin /= 2;
    children = count;
    if (--steps == 0) return;

    __syncthreads();
    pair = &shared[region];
    stride = shared_pair_bytes(size);
    region ^= second_region;
  }
}

}  // namespace

void launch_summit(Launcher& launcher, const HashFunction& function, const SummitJob& job) {
  with_hash(function, [&]<class H>(const H& hash) {
    launch(launcher, build_summit<H>,
           {(job.children - 1) / (2 * job.width) + 1, job.trees, std::max(job.width, warp_threads)}, hash, job);
  });
}

}  // namespace merklize::gpu
