// What the kernels for folded leaves are given. Such a leaf is several rows of column-major matrices, one after
// another. Its rows share each column's cache lines, so the whole leaf waits in shared memory while it is hashed.
#pragma once

#include "merklize/detail/gpu/jobs.hpp"
#include "merklize/detail/rows/row.hpp"

namespace merklize::detail {

inline constexpr u32 folded_block_bytes = 64;

/// What a warp copies at once, and how far apart it puts such slabs so that they begin in different banks.
inline constexpr u32 max_slab_bytes = 16 * warp_threads;
inline constexpr u32 max_slab_pitch = max_slab_bytes + 16;

/// Where byte `at` of a column's strips lies among its slabs.
MERKLIZE_INLINE u32 strip_offset(u32 at, u32 slab_bytes, u32 pitch) {
  return at + at / slab_bytes * (pitch - slab_bytes);
}

/// A warp takes a band of leaves at a time. A strip is the cells that one column gives a leaf, and a slab is the strips
/// of a few neighbouring leaves, which lie together. Shared memory has the band's slabs column by column, and then a
/// column of zeros if any block is short.
struct FoldedLayer {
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
  u32 band_leaves;
  u32 slab_leaves;
  /// Of each column.
  u32 slabs;
  u32 slab_pitch;
  bool has_zeros;

  [[nodiscard]] MERKLIZE_INLINE u32 columns() const { return bytes >> log_strip_bytes; }
  [[nodiscard]] MERKLIZE_INLINE u32 column_offset(u32 column) const { return column * slabs * slab_pitch; }
  [[nodiscard]] MERKLIZE_INLINE u32 band_bytes() const { return column_offset(columns() + (has_zeros ? 1 : 0)); }
  [[nodiscard]] MERKLIZE_INLINE u32 leaf_offset(u32 leaf) const {
    return strip_offset(leaf << log_strip_bytes, slab_leaves << log_strip_bytes, slab_pitch);
  }
  /// A table has the address of each slab of the first band.
  [[nodiscard]] MERKLIZE_INLINE u32 table_bytes() const { return columns() * slabs * u32{sizeof(u64)}; }

  /// The last bands may overlap those before them, and store some of the same digests.
  [[nodiscard]] MERKLIZE_INLINE u32 first_leaf(u32 band) const {
    return smaller(band * band_leaves, leaves - band_leaves);
  }

  /// How far from a leaf's first strip the unit lies that is hashed from byte `at` on. From `end`, units are zeros.
  [[nodiscard]] MERKLIZE_INLINE u32 place(const Segment* segments, u32 at, u32 end) const {
    if (at >= end) return column_offset(columns());
    const Segment* segment = segments + message.first_segment;
    u32 start = 0;
    for (; at >= start + segment->leaf_bytes(); ++segment) start += segment->leaf_bytes();
    const u32 row = (at - start) / segment->run_bytes;
    const u32 in_row = (at - start) % segment->run_bytes;
    return column_offset((start >> log_strip_bytes) + (in_row >> segment->log_element)) +
           (row << segment->log_element) + byte_in_cell(*segment, in_row, unit);
  }
};

/// No card has shared memory for four warps of longer leaves.
inline constexpr u32 max_whole_folded_bytes = 1728;

/// The most layers above the leaves that a warp makes of its own bands.
inline constexpr u32 max_folded_climbs = 4;

/// A thread takes a whole leaf. A block is one warp, and its shared memory begins with the band and ends with the
/// table.
struct FoldedJob {
  FoldedLayer layer;
  /// The output is so many layers above the leaves, which are dropped. A block then takes 2^climbs neighbouring bands
  /// in turn, and the leaves are a whole number of such runs.
  u32 climbs;
  Overlap overlap;
  /// Of each unit of each block.
  alignas(8) Array<u32, max_whole_folded_bytes / 4> places;

  [[nodiscard]] Kernel kernel() const { return climbs > 0 ? Kernel::climbing_folded_leaves : Kernel::folded_leaves; }
};

}  // namespace merklize::detail
