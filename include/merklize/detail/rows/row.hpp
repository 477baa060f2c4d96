// Where a segment keeps its rows and cells.
#pragma once

#include "merklize/detail/rows/encoding.hpp"
#include "merklize/detail/rows/segment.hpp"
#include "merklize/plan.hpp"

namespace merklize::detail {

/// The lowest `bits` bits of `x`, in the opposite order.
MERKLIZE_INLINE u64 reverse_bits(u64 x, unsigned bits) {
#ifdef __CUDA_ARCH__
  x = __brevll(x);
#else
  x = __builtin_bswap64(x);
  x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
  x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
  x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
#endif
  return x >> 1 >> (63 - bits);
}

struct Run {
  /// From the segment's data, or from each pointer of its column table.
  i64 offset;
  u32 bytes;
};

/// Whether a ragged row with these offsets lies within its view.
MERKLIZE_INLINE bool is_within(u64 start, u64 end, u64 extent) {
  return start <= end && end <= extent && end - start <= max_leaf_bytes;
}

/// Whether a query can be opened. `first` is the tree's first matrix, which is its only one if it is ragged.
MERKLIZE_INLINE bool is_good_query(const Queries& queries, std::size_t query, u64 leaves, const Segment& first) {
  const u64 leaf = queries.leaf(query);
  return leaf < leaves &&
         (first.layout != Layout::ragged || is_within(first.offsets[leaf], first.offsets[leaf + 1], first.extent));
}

/// How many leaf strides from the start the rows of leaf `index` lie.
MERKLIZE_INLINE u64 stored_leaf(const Segment& segment, u64 index) {
  if (segment.log_stripes > 0) {
    const u64 stripe = index & ((u64{1} << segment.log_stripes) - 1);
    return (index >> segment.log_stripes) + stripe * (segment.leaves >> segment.log_stripes);
  }
  return segment.is_bit_reversed ? reverse_bits(index, ceil_log2(segment.leaves)) : index;
}

/// From the first stored row of a leaf to another.
MERKLIZE_INLINE i64 row_offset(const Segment& segment, u32 row) {
  const u64 stored = segment.is_bit_reversed ? reverse_bits(row, segment.log_runs + segment.log_interleaved) : row;
  return static_cast<i64>(stored) * segment.row_stride;
}

/// A run of row `index` of the matrix's shape. A ragged row that lies outside its view is empty.
MERKLIZE_INLINE Run locate_run(const Segment& segment, u64 tree, u64 index, u32 run = 0) {
  const i64 base = static_cast<i64>(tree) * segment.tree_stride;
  if (segment.layout == Layout::ragged) {
    const u64 start = segment.offsets[index];
    const u64 end = segment.offsets[index + 1];
    if (!is_within(start, end, segment.extent)) return {base, 0};
    return {base + static_cast<i64>(start), static_cast<u32>(end - start)};
  }
  return {base + static_cast<i64>(stored_leaf(segment, index)) * segment.leaf_stride + row_offset(segment, run),
          segment.run_bytes - (index + 1 == segment.leaves ? segment.missing_bytes : 0)};
}

MERKLIZE_INLINE const u8* const* column_table(const Segment& segment) {
  return reinterpret_cast<const u8* const*>(segment.data);
}

MERKLIZE_INLINE const u8* cell(const Segment& segment, i64 run_offset, u32 column) {
  if (segment.layout == Layout::column_table) return column_table(segment)[column] + run_offset;
  return segment.data + (run_offset + column * segment.column_stride);
}

/// Where in their cell the aligned `bytes` lie that are hashed from byte `at` of a run on.
MERKLIZE_INLINE u32 byte_in_cell(const Segment& segment, u32 at, u32 bytes) {
  const u32 last = (1U << segment.log_element) - 1;
  return (segment.encoding == Encoding::big_endian ? ~(at + bytes - 1) : at) & last;
}

/// Where the aligned `bytes` lie that are hashed from byte `at` of a run on.
MERKLIZE_INLINE const u8* address_in_run(const Segment& segment, i64 run_offset, u32 at, u32 bytes) {
  const u32 within = byte_in_cell(segment, at, bytes);
  const u32 element = at >> segment.log_element;
  if (segment.log_interleaved > 0) run_offset += row_offset(segment, element & ((1U << segment.log_interleaved) - 1));
  return cell(segment, run_offset, element >> segment.log_interleaved) + within;
}

/// Where word `word` of the segment's first stored leaf lies. Every other leaf's is a multiple of `leaf_stride` on.
MERKLIZE_INLINE const u8* word_address(const Segment& segment, u64 tree, u32 word) {
  i64 offset = static_cast<i64>(tree) * segment.tree_stride;
  u32 at = 4 * word;
  if (segment.log_runs > 0) {
    offset += row_offset(segment, at / segment.run_bytes);
    at %= segment.run_bytes;
  }
  return address_in_run(segment, offset, at, 4);
}

/// Byte `at` of a run, as it is hashed. It serves every layout, alignment and encoding, slowly.
MERKLIZE_OUT_OF_LINE inline u8 encoded_byte(const Segment& segment, i64 run_offset, u32 at) {
  const u32 size = limb_bytes(segment.encoding);
  const u32 within = at & (size - 1);
  const u8* address = address_in_run(segment, run_offset, at - within, size);
  u64 limb = 0;
  for (u32 i = 0; i < size; ++i) limb |= u64{address[i]} << (8 * i);
  if (size == 4) limb = reduce_mersenne31(static_cast<u32>(limb));
  if (size == 8) limb = encode_goldilocks(segment.encoding, limb);
  return static_cast<u8>(limb >> (8 * within));
}

}  // namespace merklize::detail
