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

/// A warp takes a band of leaves at a time. A strip is the cells that one column gives a leaf, and a slab is the strips
/// of a few neighbouring leaves, which lie together. Shared memory has the band's slabs column by column, and then a
/// column of zeros if the last block is short.
struct FoldedLayer {
  Message message;
  u8* output;
  u64 tree_stride;
  u32 trees;
  /// At least a band.
  u32 leaves;
  u32 bytes;
  u32 log_strip_bytes;
  Encoding encoding;
  u32 band_leaves;
  u32 slab_leaves;
  /// Of each column.
  u32 slabs;
  u32 slab_pitch;

  [[nodiscard]] MERKLIZE_INLINE u32 columns() const { return bytes >> log_strip_bytes; }
  [[nodiscard]] MERKLIZE_INLINE bool has_zeros() const { return bytes % folded_block_bytes != 0; }
  [[nodiscard]] MERKLIZE_INLINE u32 column_offset(u32 column) const { return column * slabs * slab_pitch; }
  [[nodiscard]] MERKLIZE_INLINE u32 band_bytes() const { return column_offset(columns() + (has_zeros() ? 1 : 0)); }
  /// A table has the address of each slab of the first band.
  [[nodiscard]] MERKLIZE_INLINE u32 table_bytes() const { return columns() * slabs * u32{sizeof(u64)}; }

  /// The last bands may overlap those before them, and store some of the same digests.
  [[nodiscard]] MERKLIZE_INLINE u32 first_leaf(u32 band) const {
    return smaller(band * band_leaves, leaves - band_leaves);
  }

  /// How far from a leaf's first strip the `unit` bytes lie that are hashed from byte `at` on.
  [[nodiscard]] MERKLIZE_INLINE u32 place(const Segment* segments, u32 at, u32 unit) const {
    if (at >= bytes) return column_offset(columns());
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

/// A thread takes a whole leaf. A block is one warp, and its shared memory begins with the band and ends with the
/// table.
struct FoldedJob {
  FoldedLayer layer;
  /// What is read from shared memory at once.
  u32 unit;
  /// Of each unit of each block.
  alignas(8) Array<u32, max_whole_folded_bytes / 4> places;
};

inline constexpr u32 max_folded_chunk_warps = 12;

/// A thread takes one chunk of a leaf, so a band is fewer leaves. A block fills a multiprocessor, and its warps share
/// the tables with which its shared memory begins.
struct FoldedChunksJob {
  /// Offsets of two counts of bands: those that warps have taken, and those that have arrived.
  static constexpr u32 taken = 0, arrived = 4;
  /// Then comes the place of each word of a chunk, and of a block more. The chunks take turns, with four words each.
  static constexpr u32 places = 16;

  FoldedLayer layer;
  u32 chunk_bytes;
  u32 chunks;
  u32 block_bands;

  /// Of the parents that join a leaf's chunks.
  [[nodiscard]] MERKLIZE_INLINE u32 levels() const { return ceil_log2(chunks); }

  [[nodiscard]] MERKLIZE_INLINE u32 place(const Segment* segments, u32 entry) const {
    return layer.place(segments, entry / 4 % chunks * chunk_bytes + entry / 4 / chunks * 16 + entry % 4 * 4, 4);
  }

  /// The offset of the table of slabs.
  [[nodiscard]] MERKLIZE_INLINE u32 table() const { return places + chunks * (chunk_bytes + folded_block_bytes); }

  /// The offset of a warp's band, after which it has a chain for each of its threads and each level.
  [[nodiscard]] MERKLIZE_INLINE u32 band(u32 warp) const {
    return round_up(table() + layer.table_bytes(), 16U) +
           warp * (layer.band_bytes() + levels() * warp_threads * u32{sizeof(Chain)});
  }
};

}  // namespace merklize::detail
