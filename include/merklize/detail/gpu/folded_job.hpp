// What the kernel for folded leaves is given. Such a leaf is several rows of column-major matrices, one after another.
// Its rows share each column's cache lines, so the whole leaf waits in shared memory while it is hashed.
#pragma once

#include "merklize/detail/gpu/jobs.hpp"

namespace merklize::detail {

inline constexpr u32 folded_block_bytes = 64;
/// No card has shared memory for four warps of longer leaves.
inline constexpr u32 max_folded_bytes = 1728;

/// A block is one warp, which takes a band of 32 leaves at a time. In shared memory each leaf has its strips one after
/// another, and then zeros. A strip is the cells that one column gives a leaf, which lie together.
struct FoldedJob {
  Message message;
  u8* output;
  u64 tree_stride;
  u32 trees;
  /// At least a band.
  u32 leaves;
  u32 bytes;
  u32 log_strip_bytes;
  /// What is read from shared memory at once.
  u32 unit;
  Encoding encoding;
  /// From one leaf to the next in shared memory. The addresses of the columns come after the last.
  u32 pitch;
  /// Where in its leaf each unit of each block lies.
  alignas(8) Array<u32, max_folded_bytes / 4> offsets;
};

}  // namespace merklize::detail
