// Where a matrix keeps its rows and cells.
#pragma once

#include <utility>

#include "merklize/matrix.hpp"
#include "rows/encoding.hpp"

namespace merklize {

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

MERKLIZE_INLINE u64 stored_row_bytes(const Matrix& matrix) { return matrix.columns * matrix.element_bytes; }

/// Whether the cells of each row lie together.
inline bool has_lines(const Matrix& matrix) {
  return matrix.layout != Layout::column_table &&
         (matrix.columns <= 1 || std::cmp_equal(matrix.column_stride, matrix.element_bytes));
}

/// Whether all rows lie together too, in their order.
inline bool is_packed(const Matrix& matrix) {
  return has_lines(matrix) && matrix.layout == Layout::strided && !matrix.is_bit_reversed &&
         std::cmp_equal(matrix.row_stride, stored_row_bytes(matrix));
}

/// One stored row.
struct Row {
  /// From the matrix's data, or from each pointer of its column table.
  i64 offset;
  u32 bytes;
};

/// Stored row `part` of those that make up row `index` of the matrix's shape.
MERKLIZE_INLINE Row locate_row(const Matrix& matrix, u64 tree, u64 index, u32 part = 0) {
  const i64 base = static_cast<i64>(tree) * matrix.tree_stride;
  if (matrix.layout == Layout::ragged) {
    const u64 start = matrix.offsets[index];
    return {base + static_cast<i64>(start), static_cast<u32>(matrix.offsets[index + 1] - start)};
  }
  u64 row = (index << matrix.log_rows_per_leaf) + part;
  const u32 missing = row + 1 == matrix.rows ? matrix.missing_bytes : 0;
  if (matrix.is_bit_reversed) row = reverse_bits(row, ceil_log2(matrix.rows));
  return {base + static_cast<i64>(row) * matrix.row_stride,
          static_cast<u32>(matrix.columns) * matrix.element_bytes - missing};
}

MERKLIZE_INLINE const u8* const* column_table(const Matrix& matrix) {
  return static_cast<const u8* const*>(matrix.data);
}

MERKLIZE_INLINE const u8* cell(const Matrix& matrix, i64 row_offset, u32 column) {
  if (matrix.layout == Layout::column_table) return column_table(matrix)[column] + row_offset;
  return static_cast<const u8*>(matrix.data) + (row_offset + column * matrix.column_stride);
}

/// Where byte `at` of a row lies.
MERKLIZE_INLINE const u8* byte_address(const Matrix& matrix, i64 row_offset, u32 at) {
  const unsigned log_element = matrix.element_bytes == 1 ? 0 : 2 + matrix.element_bytes / 8;
  return cell(matrix, row_offset, at >> log_element) + (at & (matrix.element_bytes - 1U));
}

/// Byte `at` of a row, as it is hashed. It serves every layout, alignment and encoding, slowly.
MERKLIZE_OUT_OF_LINE inline u8 encoded_byte(const Matrix& matrix, i64 row_offset, u32 at) {
  const u32 size = limb_bytes(matrix.encoding);
  const u32 within = at & (size - 1);
  const u8* address = byte_address(matrix, row_offset, at - within);
  u64 limb = 0;
  for (u32 i = 0; i < size; ++i) limb |= u64{address[i]} << (8 * i);
  if (size == 4) limb = reduce_mersenne31(static_cast<u32>(limb));
  if (size == 8) limb = encode_goldilocks(matrix.encoding, limb);
  return static_cast<u8>(limb >> (8 * within));
}

}  // namespace merklize
