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
__global__ void __launch_bounds__(block_threads, H::binds_length ? 1 : 4) chain(u8* ends, unsigned links) {
  using Digest = hash::DigestOf<H>;
  u8* end = ends + detail::thread_of_grid() * 2 * sizeof(Digest);
  auto left = detail::load_words<Digest>(end);
  auto right = detail::load_words<Digest>(end + sizeof(Digest));
  const H hash;
  if constexpr (!OfPairs && !detail::OrdinaryLeaf<H>) {
    auto read = [&](auto& block, u32 /*bytes*/) {
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < block.size; ++i) block[i] = (i / 8 == 0 ? left : right)[i % 8];
    };
    left = hash.template leaf<u32>(read, links * H::block_bytes);
  } else {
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
  }
  detail::store_words(end, left);
}

template <class H>
void launch_chain(bool of_pairs, u64* words, unsigned links) {
  auto* kernel = chain<H, true>;
  // Where a pair is one block, it is that block's best form.
  if constexpr (detail::has_long_nodes<H>() || (!detail::OrdinaryLeaf<H> && H::block_bytes > H::digest_bytes))
    kernel = of_pairs ? kernel : chain<H, false>;
  kernel<<<chain_threads / block_threads, block_threads>>>(reinterpret_cast<u8*>(words), links);
}

}  // namespace

void fill_async(u64* words, u64 count) {
  fill<<<detail::ceil_div(count, block_threads), block_threads>>>(words, count);
}

void chain_async(Hash hash, bool on_doubles, bool of_pairs, u64* words, unsigned links) {
  with_type_of(hash, [&]<class H> {
    if constexpr (detail::HasFastDoubles<H>) {
      if (on_doubles) return launch_chain<typename H::OnFastDoubles>(of_pairs, words, links);
    }
    launch_chain<H>(of_pairs, words, links);
  });
}

}  // namespace merklize::bench
