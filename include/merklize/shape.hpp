// How much a tree holds, apart from where it lies.
#pragma once

#include <vector>

#include "merklize/geometry.hpp"
#include "merklize/scheme.hpp"

namespace merklize {

/// The width of rows whose lengths differ, or are not known.
inline constexpr u64 any_length = ~u64{0};

inline constexpr unsigned max_matrices = 128;
/// The most that the rows of one leaf may come to.
inline constexpr u64 max_leaf_bytes = u64{1} << 30;
/// The most pieces that a partition size may cut a row into. Winterfell itself stops at 16.
inline constexpr u64 max_partitions = 1024;

/// A row here is what one matrix gives one leaf, so several stored rows to a leaf count as one.
struct MatrixShape {
  u64 rows = 0;
  u64 row_bytes = any_length;
  /// How much shorter than the others the last row is.
  u64 missing_bytes = 0;

  /// The shape must give a width, and not `any_length`.
  [[nodiscard]] u64 bytes_of(u64 row) const { return row_bytes - (row + 1 == rows ? missing_bytes : 0); }
  [[nodiscard]] bool is_rectangular() const { return row_bytes != any_length && missing_bytes == 0; }

  friend bool operator==(const MatrixShape& a, const MatrixShape& b) {
    return a.rows == b.rows && a.row_bytes == b.row_bytes && a.missing_bytes == b.missing_bytes;
  }
  friend bool operator!=(const MatrixShape& a, const MatrixShape& b) { return !(a == b); }
};

/// The matrices of a tree, in the caller's order.
using Shape = std::vector<MatrixShape>;

/// A shape that gives only the number of leaves.
inline Shape count_of_leaves(u64 leaves) { return {MatrixShape{leaves}}; }

/// The shape of `bytes` cut into rows, of which the last may be shorter. Throws for a row of no bytes or too many.
MatrixShape shape_of_chunks(u64 bytes, u64 row_bytes);

/// The one check of a scheme and a shape, which builders and verifier share. Throws if they make no tree.
Geometry geometry_of(const Scheme& scheme, Span<const MatrixShape> shape);

/// Throws unless a tree under this scheme can have this leaf, and a verifier would take its bytes.
void check_leaf(const Scheme& scheme, ByteView leaf);

/// Which row of a matrix of `matrix_rows` the opening of leaf `position` shows.
MERKLIZE_INLINE u64 opened_row(Matrices kind, u64 leaves, u64 matrix_rows, u64 position) {
  const unsigned shorter_by = ceil_log2(leaves) - ceil_log2(matrix_rows);
  if (kind == Matrices::lifted) return detail::lifted_row(position, shorter_by);
  return shorter_by < 64 ? position >> shorter_by : 0;
}

}  // namespace merklize
