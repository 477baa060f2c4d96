// Leaves from one matrix in the two commonest layouts, with nothing in the loop but loads and the hash.
#pragma once

#include "merklize/detail/gpu/tile.cuh"
#include "merklize/detail/rows/load.hpp"

namespace merklize::detail {

template <bool ByColumns>
struct PlainReader : hash::ShortReader {
  const PlainRows& rows;
  const u8* next;

  template <class Block>
  MERKLIZE_INLINE void operator()(Block& block, u32 bytes) {
    Array<u32, sizeof(Block) / 4> words{};
    if constexpr (ByColumns) {
      next = load_strided(words, 0, bytes, next, rows.column_stride);
    } else {
      load_line(words, 0, bytes, next, rows.alignment);
      next += sizeof block;
#ifdef __CUDA_ARCH__
      asm("" : "+l"(next));  // or the compiler keeps a second copy, for its low bits
#endif
    }
    hand_over(block, words);
  }
};

template <bool ByColumns>
class PlainLeaves : public NoRows {
 public:
  using Argument = PlainRows;
  static constexpr bool has_leaves = true;

  __device__ explicit PlainLeaves(const PlainRows& rows) : rows_(rows) {}

  template <class H>
  [[nodiscard]] __device__ __forceinline__ auto digest(const H& hash, u32 /*step*/, u64 tree, u64 index) const {
    PlainReader<ByColumns> read{
        {},
        rows_,
        rows_.data + (static_cast<i64>(tree) * rows_.tree_stride + static_cast<i64>(index) * rows_.row_stride)};
    return hash.leaf(read, rows_.bytes);
  }

 private:
  const PlainRows& rows_;
};

}  // namespace merklize::detail
