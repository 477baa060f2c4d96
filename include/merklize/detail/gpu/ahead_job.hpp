// What the kernel that hashes rows ahead of the tiles is given, and how it lays out its shared memory.
#pragma once

#include "merklize/detail/gpu/jobs.hpp"
#include "merklize/detail/rows/row.hpp"

namespace merklize::detail {

/// How the threads of a warp share the copying of their 32 rows, so that neighbours copy what lies together.
enum class Copying : u32 {  // NOLINT(performance-enum-size): kernels keep it in a register, and a byte would need masks
  undecided,
  down_columns,  ///< 16 bytes each, which are one unit of several rows
  along_rows,    ///< a unit each, of one row or a few
  own_rows,      ///< each its own row
  carefully,     ///< the same in a loop, for a warp with fewer rows
};

/// For a unit of 4, 8 or 16 bytes.
MERKLIZE_INLINE constexpr u32 log_unit(u32 unit) { return 2 + unit / 8; }

/// A row's number as its matrices store it, and that of its leaf.
struct RowPlace {
  u32 stored;
  u32 leaf;
};

/// The rows of one layer, in matrices that share an order and an encoding. A row is read in aligned units, and unit i
/// of stored row r lies at `addresses[i] + r * strides[i]`.
struct AheadLayer {
  Message message;
  u8* output;
  u64 tree_stride;
  /// Of a row, without any tag.
  u32 bytes;
  u32 unit;
  /// The stride of every unit, or zero if they differ.
  int stride;
  Copying copying;
  Encoding encoding;
  /// Zero, or the bits of a row's number that are stored reversed.
  u8 reversed_bits;
  /// Neighbouring warps take their rows from different stripes, so that they write neighbouring digests.
  u8 log_stripes;
  u32 stripe_rows;
  /// A warp takes a band at a time: 32 rows that follow each other in a stripe, or fewer at its end. Those come last.
  u32 bands;
  u32 whole_bands;
  /// Its tasks end here, and begin where those of the layer before it end. A block takes a task at a time.
  u32 end_task;
  /// The threads that share a row: those of a team, or one from each of so many warps. A power of two.
  u32 sharers;
  /// Above 1, sharers take a chunk at a time.
  u32 chunks;

  /// Past the end of a stripe it gives the last row, which several threads then hash, and store the same digest of.
  [[nodiscard]] MERKLIZE_INLINE RowPlace place(u32 band, u32 row) const {
    const u32 stripe = band & ((1U << log_stripes) - 1);
    const u32 within = smaller((band >> log_stripes) * warp_threads + row, stripe_rows - 1);
    const u32 stored = stripe * stripe_rows + within;
    return {stored, reversed_bits > 0 ? static_cast<u32>(reverse_bits(stored, 32)) >> (32 - reversed_bits)
                                      : within << log_stripes | stripe};
  }
};

inline constexpr unsigned max_layers_ahead = 24;
/// The blocks that a multiprocessor has registers for, with the quickest hashes.
inline constexpr unsigned most_resident_row_blocks = 8;

/// Hashes the rows of several layers side by side, into the places of those layers' nodes.
struct AheadJob {
  u64 trees;
  u32 tasks;
  Overlap overlap;
  LeafRule rule;
  Array<AheadLayer, max_layers_ahead> layers;

  [[nodiscard]] Kernel kernel() const { return rule.has_pieces() ? Kernel::pieces_ahead : Kernel::rows_ahead; }
};

/// A warp's stage holds a block of each of its rows, unit by unit. The gap keeps units in different banks.
MERKLIZE_INLINE constexpr u32 stage_pitch(u32 unit) { return warp_threads * unit + 16; }
MERKLIZE_INLINE constexpr u32 stage_bytes(u32 block_bytes) { return round_up(block_bytes, 16U) / 4 * stage_pitch(4); }

/// Offsets in a block's shared memory, which begins with the stages.
struct AheadMemory {
  /// Whole blocks are copied, so the tables go on past the last unit, and repeat it.
  u32 entries;
  u32 chains;
  u32 addresses;
  u32 strides;
  u32 end;

  MERKLIZE_INLINE AheadMemory(const AheadLayer& layer, u32 block_bytes)
      : entries((layer.bytes + round_up(block_bytes, 16U)) >> log_unit(layer.unit)),
        chains(tile_threads / warp_threads * stage_bytes(block_bytes)),
        addresses(chains + (layer.chunks > 1
                                ? layer.chunks * (tile_threads * u32{sizeof(Chain)} >> ceil_log2(layer.sharers))
                                : 0)),
        strides(addresses + 8 * entries),
        end(strides + (layer.stride == 0 ? 4 * entries : 0)) {}
};

}  // namespace merklize::detail
