// Hashing that only one thread can do.
#include "kernels/common.cuh"

namespace merklize::gpu {
namespace {

template <class H>
__global__ void __launch_bounds__(plain_threads) seal_trees(const H hash, const SealJob job) {
  await_earlier_kernels();
  const u64 tree = thread_of_grid();
  if (tree >= job.trees) return;
  u8* root = job.root + tree * job.tree_stride;
  const Seal seal = make_seal(job.seals_count, job.leaves, root - H::digest_bytes, H::digest_bytes);
  static_assert(sizeof seal.message < H::block_bytes);
  typename H::template Block<> block{};
  if (seal.bytes > 0) memcpy(&block, &seal.message, sizeof seal.message);
  store_words(root, hash.finish(hash.template start<typename H::Scalar>(), block, seal.bytes).digest());
}

template <class H>
__global__ void update_hasher(hash::Hasher<H>* hasher, const u8* bytes, u64 count) {
  await_earlier_kernels();
  if (threadIdx.x != 0) return;
  hash::Hasher<H> local = *hasher;
  *hasher = local.update(bytes, count);
}

}  // namespace

void launch_seal(Launcher& launcher, const HashFunction& function, const SealJob& job) {
  with_hash(function,
            [&]<class H>(const H& hash) { launch(launcher, seal_trees<H>, thread_each(job.trees), hash, job); });
}

void launch_update(Launcher& launcher, const HashFunction& function, void* hasher, ConstBuffer bytes) {
  with_hash(function, [&]<class H>(const H&) {
    if constexpr (H::chunk_bytes == 0) {
      launch(launcher, update_hasher<H>, thread_each(1), static_cast<hash::Hasher<H>*>(hasher), bytes.data(),
             u64{bytes.size()});
    }
  });
}

}  // namespace merklize::gpu
