#include "plan/segment.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "merklize/detail/rows/load.hpp"

namespace merklize {
namespace {

using detail::Access;
using detail::Form;
using detail::Segment;

/// Whether the cells of a run lie together, in their order.
bool has_lines(const Segment& segment) {
  const u32 element_bytes = 1U << segment.log_element;
  return segment.layout != Layout::column_table && segment.log_interleaved == 0 &&
         (segment.run_bytes <= element_bytes || std::cmp_equal(segment.column_stride, element_bytes));
}

/// Where the rows of a leaf follow each other in memory, they are one longer run or one wider element.
void join_rows(Segment& segment, unsigned log_rows, bool by_column) {
  const bool follow_in_columns = std::cmp_equal(segment.row_stride, 1U << segment.log_element);
  const bool follow_in_lines = has_lines(segment) && std::cmp_equal(segment.row_stride, segment.run_bytes);
  if (by_column && !segment.is_bit_reversed && follow_in_columns && segment.encoding != Encoding::big_endian) {
    segment.log_element += log_rows;
  } else if (by_column) {
    segment.log_interleaved = log_rows;
  } else if (!segment.is_bit_reversed && follow_in_lines) {
    segment.column_stride = i64{1} << segment.log_element;
  } else {
    segment.log_runs = log_rows;
  }
  if (segment.log_runs == 0) segment.run_bytes <<= log_rows;
}

u8 alignment_of(const Segment& segment, const Matrix& matrix, u64 position) {
  u64 bits = 16 | position | static_cast<u64>(segment.leaf_stride | segment.tree_stride);
  bits |= segment.layout == Layout::column_table ? 8 | matrix.element_bytes
                                                 : reinterpret_cast<std::uintptr_t>(segment.data);
  if (segment.layout == Layout::ragged) bits |= 1;
  if (segment.log_runs > 0) bits |= segment.run_bytes;
  if (segment.log_runs + segment.log_interleaved > 0) bits |= static_cast<u64>(segment.row_stride);
  if (!has_lines(segment)) bits |= static_cast<u64>(segment.column_stride) | 1U << segment.log_element;
  if (segment.encoding == Encoding::big_endian) bits |= 4 | matrix.element_bytes;
  return static_cast<u8>(bits & -bits);
}

Access access_of(const Segment& segment) {
  const bool is_reversed = segment.encoding == Encoding::big_endian;
  if (segment.alignment < (is_reversed ? 4 : detail::limb_bytes(segment.encoding))) return Access::any_bytes;
  if (is_reversed && segment.log_element > 2) return Access::any_words;
  if (has_lines(segment)) return Access::line;
  if (segment.alignment < 4) return Access::any_bytes;
  if (segment.log_element != 2 || segment.log_interleaved > 0) return Access::any_words;
  if (segment.layout == Layout::column_table) return Access::table_words;
  return detail::is_short_stride(segment.column_stride) ? Access::strided_words : Access::any_words;
}

Form form_of(const Segment& segment) {
  if (segment.encoding != Encoding::raw || segment.log_runs > 0 || segment.lift > 0) return Form::other;
  const bool is_even = segment.layout == Layout::strided && !segment.is_bit_reversed && segment.log_stripes == 0 &&
                       segment.missing_bytes == 0;
  if (segment.access == Access::line) {
    if (!is_even) return Form::loose_rows;
    return std::cmp_equal(segment.leaf_stride, segment.run_bytes) ? Form::packed_rows : Form::even_rows;
  }
  if (segment.access != Access::strided_words || !is_even) return Form::other;
  return segment.leaf_stride == 4 ? Form::packed_columns : Form::even_columns;
}

}  // namespace

Segment make_segment(const Matrix& matrix, u64 position, unsigned lift, u32 tag_bytes) {
  // A new field of Matrix does not compile until it is named here, since one that is missed gives a wrong root.
  const auto& [data, offsets, rows, columns, row_stride, column_stride, tree_stride, missing_bytes, element_bytes,
               layout, encoding, log_rows, is_bit_reversed, log_stripes, joined, is_broadcast, extent] = matrix;
  const u64 leaves = rows >> log_rows;
  // Reordered, the rows of a leaf lie as far apart as there are leaves.
  const bool is_reordered = is_bit_reversed || log_stripes > 0;
  Segment segment{.data = static_cast<const u8*>(data),
                  .offsets = offsets,
                  .leaves = leaves,
                  .extent = extent,
                  .leaf_stride = is_reordered ? row_stride : row_stride * (i64{1} << log_rows),
                  .row_stride = is_reordered ? row_stride * static_cast<i64>(leaves) : row_stride,
                  .column_stride = column_stride,
                  .tree_stride = tree_stride,
                  .run_bytes = layout == Layout::ragged ? 0 : static_cast<u32>(columns * element_bytes),
                  .missing_bytes = missing_bytes,
                  .log_element = static_cast<u8>(std::countr_zero(element_bytes)),
                  .log_stripes = log_rows == 0 ? log_stripes : u8{0},
                  .lift = static_cast<u8>(lift),
                  .is_bit_reversed = is_bit_reversed,
                  .layout = layout,
                  .encoding = encoding};
  if (log_rows > 0) join_rows(segment, log_rows, joined == Joined::by_column && columns > 1);
  segment.alignment = alignment_of(segment, matrix, position);
  const u32 bits = segment.alignment | segment.run_bytes | segment.missing_bytes;
  if (bits % 4 == 0 && access_of(segment) != Access::any_bytes) segment.unit = static_cast<u8>(bits & -bits);
  if (tag_bytes > 0) segment.alignment = 1;
  segment.access = access_of(segment);
  segment.form = form_of(segment);
  return segment;
}

Reach reach_of(const Matrix& matrix, u64 trees) {
  const bool is_ragged = matrix.layout == Layout::ragged;
  if (matrix.rows == 0 || (!is_ragged && matrix.columns == 0)) return {0, 0};
  Reach reach{0, is_ragged ? matrix.extent : matrix.element_bytes};
  const auto extend = [&](u64 count, i64 stride) {
    (stride < 0 ? reach.first : reach.end) += __int128{count - 1} * stride;
  };
  extend(trees, matrix.tree_stride);
  if (is_ragged) return reach;
  extend(matrix.rows, matrix.row_stride);
  extend(matrix.columns, matrix.column_stride);
  if (matrix.missing_bytes > 0 && matrix.column_stride == 1 &&
      std::cmp_greater_equal(matrix.row_stride, matrix.missing_bytes))
    reach.end -= matrix.missing_bytes;
  return reach;
}

}  // namespace merklize
