// The two ways in which a kernel reads any matrices, and how it keeps a leaf's state.
#pragma once

#include "merklize/detail/gpu/common.cuh"
#include "merklize/detail/rows/reader.hpp"
#include "merklize/detail/rows/word_reader.hpp"

namespace merklize::detail {

/// Serves every source.
struct AnyReading {
  __device__ static void prepare(const AnyRows& /*rows*/, u64 /*tree*/) {}

  __device__ __forceinline__ static MessageReader reader(const AnyRows& rows, u32 step, u64 tree, u64 index) {
    return {&rows.segments[0], rows.messages[step], tree, index};
  }
};

/// Serves sources of aligned words, from a table of their addresses in shared memory.
struct WordReading {
  /// The whole block calls it.
  __device__ __forceinline__ static void prepare(const AnyRows& rows, u64 tree) {
    auto* addresses = reinterpret_cast<const u8**>(dynamic_shared_memory() + rows.table_offset);
    MERKLIZE_KEEP_LOOP
    for (u32 i = rows.first_segment; i < rows.end_segment; ++i) {
      const Segment& segment = rows.segments[i];
      // Threads follow the table's words, and not the segment's, so that narrow matrices do not all fall to one warp.
      MERKLIZE_KEEP_LOOP
      for (u32 word = (threadIdx.x - segment.first_word) % tile_threads; word < segment.leaf_bytes() / 4;
           word += tile_threads) {
        addresses[segment.first_word + word] = word_address(segment, tree, word);
      }
    }
    __syncthreads();
  }

  __device__ __forceinline__ static WordReader reader(const AnyRows& rows, u32 step, u64 /*tree*/, u64 index) {
    return {&rows.segments[0], rows.messages[step],
            reinterpret_cast<const AddressPair*>(dynamic_shared_memory() + rows.table_offset), static_cast<u32>(index)};
  }
};

struct StateStore {
  const u8* from;
  u8* to;

  template <class Words>
  __device__ __forceinline__ void load(u32 offset, Words& words) const {
    words = load_words<Words>(from + offset);
  }

  template <class Words>
  __device__ __forceinline__ void save(u32 offset, const Words& words) const {
    store_words(to + offset, words);
  }
};

}  // namespace merklize::detail
