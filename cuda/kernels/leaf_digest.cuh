// The digest of a leaf of plain rows or columns. It is `hash::read_message`, in the form that is fastest for each hash.
#pragma once

#include "rows/leaf.hpp"

namespace merklize::gpu {

/// It has one copy of the compression, so that a tile's leaves and parents fit in the instruction cache together.
template <class H, class Read>
__device__ __forceinline__ auto digest_of_one_chunk(const H& hash, const Read& read, u32 length) {
  auto state = hash.template start<u32>();
  MERKLIZE_KEEP_LOOP
  for (;; length -= H::block_bytes) {
    typename H::template Block<> block;
    const u32 bytes = hash::smaller(length, H::block_bytes);
    read(block, bytes);
    hash.absorb_or_finish(state, block, bytes, length == bytes);
    if (length == bytes) return hash::slice<0, H::digest_words>(state.chain);
  }
}

/// The first block is read straight into the state, which then needs neither clearing nor XORs.
template <class H, class Read>
__device__ __forceinline__ auto digest_of_sponge(const Read& read, u32 length) {
  hash::keccak::Output<u64, H::rate> output{};
  const auto take_block = [&] {
    typename H::template Block<> block;
    read(block, hash::smaller(length, H::block_bytes));
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < H::rate; ++i) output.lanes[i] ^= block[i];
  };
  MERKLIZE_KEEP_LOOP
  for (take_block(); length >= H::block_bytes; take_block()) {
    hash::keccak::permute(output.lanes);
    length -= H::block_bytes;
  }
  H::pad(output.lanes, length);
  return output.digest();
}

template <class H, class Read>
__device__ __forceinline__ auto leaf_digest(const H& hash, const Read& read, u32 length) {
  if constexpr (requires { H::rate; }) {
    return digest_of_sponge<H>(read, length);
  } else {
    if constexpr (H::chunk_bytes > 0) {
      if (length <= H::chunk_bytes) return digest_of_one_chunk(hash, read, length);
    }
    return hash::read_message<typename H::Scalar, leaf_chunk_depth>(hash, read, length).digest();
  }
}

}  // namespace merklize::gpu
