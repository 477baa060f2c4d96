// Leaves that are hashed in several passes, and keep a state between them: batches of columns, and shared prefixes.
#pragma once

#include "merklize/geometry.hpp"

namespace merklize::detail {

/// Some bytes for each row of a matrix that is 2^lift times shorter than the leaves.
struct States {
  u8* start = nullptr;
  u64 tree_stride = 0;
  u32 stride = 0;
  u32 lift = 0;
  /// From each word of a row's bytes to the next.
  u64 word_stride = sizeof(u32);

  [[nodiscard]] MERKLIZE_INLINE u8* of_leaf(u64 tree, u64 leaf) const {
    return start + (tree * tree_stride + lifted_row(leaf, lift) * stride);
  }
};

/// Where leaves go on from.
struct Resumed {
  States states;
  /// The bytes that the states have taken, and how many of those are at the start of the message.
  u32 done = 0;
  u32 skipped = 0;
};

/// One pass: takes a leaf for each of the `count` rows of `to` through `bytes` more of its message.
struct AbsorbJob {
  Resumed from;
  States to;
  u64 count = 0;
  u64 trees = 1;
  u32 bytes = 0;
  /// The bytes after those, short of a block, which are kept for the next batch.
  u32 rest_bytes = 0;
  States rests = {};
  /// Where the digests go, if these are the leaves' last bytes.
  u8* digests = nullptr;
};

}  // namespace merklize::detail
