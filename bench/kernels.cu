#include "hashes/all.hpp"
#include "input.hpp"
#include "kernels.hpp"
#include "merklize/detail/gpu/common.cuh"

namespace merklize::bench {
namespace {

constexpr unsigned block_threads = 128;

__global__ void fill(u64* words, u64 count) {
  const u64 index = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) words[index] = random_word(index);
}

template <class H, bool OfPairs>
__global__ void __launch_bounds__(block_threads, 1)
    chain(Array<typename H::template Digest<>, 2>* ends, unsigned links) {
  auto& end = ends[u64{blockIdx.x} * blockDim.x + threadIdx.x];
  auto left = detail::load_words<typename H::template Digest<>>(reinterpret_cast<const u8*>(&end[0]));
  auto right = detail::load_words<typename H::template Digest<>>(reinterpret_cast<const u8*>(&end[1]));
  const H hash;
  MERKLIZE_KEEP_LOOP
  for (unsigned link = 0; link < links; ++link) {
    const auto before = left;
    if constexpr (OfPairs) {
      left = hash.node(left, right);
    } else {
      auto state = hash.template start<typename H::Scalar>();
      hash.absorb(state, hash::join<H::block_words>(left, right));
      left = state.chain;
    }
    right = before;
  }
  detail::store_words(reinterpret_cast<u8*>(&end[0]), left);
}

}  // namespace

void fill_async(u64* words, u64 count) { fill<<<(count - 1) / block_threads + 1, block_threads>>>(words, count); }

void chain_async(Hash hash, bool of_pairs, u64* words, unsigned links) {
  with_type_of(hash, [&]<class H> {
    auto* kernel = chain<H, true>;
    // Where a pair is one block, it is that block's best form.
    if constexpr (H::pads && H::block_bytes == 2 * H::digest_bytes) kernel = of_pairs ? kernel : chain<H, false>;
    kernel<<<chain_threads / block_threads, block_threads>>>(
        reinterpret_cast<Array<typename H::template Digest<>, 2>*>(words), links);
  });
}

}  // namespace merklize::bench
