// The ways in which a kernel reads any matrices, and how it keeps a leaf's state.
#pragma once

#include "merklize/detail/gpu/common.cuh"
#include "merklize/detail/rows/line_reader.hpp"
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

/// Serves leaves that are each one line of bytes.
struct LineReading {
  __device__ static void prepare(const AnyRows& /*rows*/, u64 /*tree*/) {}

  __device__ __forceinline__ static LineReader reader(const AnyRows& rows, u32 /*step*/, u64 tree, u64 index) {
    const Segment& segment = rows.segments[0];
    const Run run = locate_run(segment, tree, index);
    return {segment.data + run.offset, run.bytes, rows.rule.tag_bytes()};
  }
};

/// Writes the addresses of the words of segments `first` up to `end`. The whole block calls it.
__device__ __forceinline__ void fill_word_table(AddressPair* table, const AnyRows& rows, u32 first, u32 end, u64 tree) {
  auto* addresses = reinterpret_cast<const u8**>(table);
  MERKLIZE_KEEP_LOOP
  for (u32 i = first; i < end; ++i) {
    const Segment& segment = rows.segments[i];
    // Threads follow the table's words, and not the segment's, so that narrow matrices do not all fall to one warp.
    MERKLIZE_KEEP_LOOP
    for (u32 word = (threadIdx.x - segment.first_word) & (blockDim.x - 1); word < segment.table_words;
         word += blockDim.x)
      addresses[segment.first_word + word] = word_address(segment, tree, word);
  }
  __syncthreads();
}

/// Serves sources of aligned words, from a table of their addresses in shared memory.
struct WordReading {
  __device__ __forceinline__ static AddressPair* table(const AnyRows& rows) {
    return reinterpret_cast<AddressPair*>(dynamic_shared_memory() + rows.table_offset);
  }

  __device__ __forceinline__ static void prepare(const AnyRows& rows, u64 tree) {
    fill_word_table(table(rows), rows, rows.first_segment, rows.end_segment, tree);
  }

  __device__ __forceinline__ static WordReader reader(const AnyRows& rows, u32 step, u64 /*tree*/, u64 index) {
    return {&rows.segments[0], rows.messages[step], table(rows), static_cast<u32>(index)};
  }
};

/// One leaf's bytes among some States.
class SavedWords {
 public:
  __device__ __forceinline__ SavedWords(const States& states, u64 tree, u64 leaf)
      : first_(states.of_leaf(tree, leaf)), stride_(states.word_stride) {}

  template <class Words>
  __device__ __forceinline__ void load(u32 offset, Words& words) const {
    Array<u32, sizeof(Words) / 4> loaded;
    const u8* next = first_ + offset / 4 * stride_;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < loaded.size; ++i, next += stride_) loaded[i] = *reinterpret_cast<const u32*>(next);
    memcpy(&words, &loaded, sizeof words);
  }

  /// Saves the words that hold the first `bytes`.
  template <class Words>
  __device__ __forceinline__ void save(u32 offset, const Words& words, u32 bytes = sizeof(Words)) const {
    Array<u32, sizeof(Words) / 4> saved;
    memcpy(&saved, &words, sizeof words);
    u8* next = first_ + offset / 4 * stride_;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < saved.size; ++i, next += stride_) {
      if (4 * i < bytes) *reinterpret_cast<u32*>(next) = saved[i];
    }
  }

 private:
  u8* first_;
  u64 stride_;
};

struct StateStore {
  SavedWords from;
  SavedWords to;

  template <class Words>
  __device__ __forceinline__ void load(u32 offset, Words& words) const {
    from.load(offset, words);
  }

  template <class Words>
  __device__ __forceinline__ void save(u32 offset, const Words& words) const {
    to.save(offset, words);
  }
};

}  // namespace merklize::detail
