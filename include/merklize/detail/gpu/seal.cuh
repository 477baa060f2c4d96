// The last hash of a `counted` root, or of an empty tree, a thread for each tree.
#pragma once

#include "merklize/detail/gpu/common.cuh"

namespace merklize::detail {

template <class H>
__global__ void __launch_bounds__(tile_threads) seal_trees(const __grid_constant__ H hash, const SealJob job) {
  await_earlier_kernels();
  const u64 tree = thread_of_grid();
  if (tree >= job.trees) return;
  u8* root = job.root + tree * job.tree_stride;
  const Seal seal = make_seal(job.seals_count, job.leaves, root - H::digest_bytes, H::digest_bytes);
  // The message is zero past its end, so it is read in whole blocks. With its bound, most of a leaf's code falls away.
  Array<typename H::template Block<>, ceil_div(sizeof seal.message + 1, H::block_bytes)> blocks{};
  if (seal.bytes > 0) memcpy(&blocks, &seal.message, sizeof seal.message);
  auto read = [&, next = 0U](auto& block, u32 /*bytes*/) mutable { block = blocks[blocks.size == 1 ? 0 : next++]; };
  store_words(root, hash.leaf(read, smaller<u32>(seal.bytes, sizeof seal.message)));
}

}  // namespace merklize::detail
