// A matrix in the form that readers take, and the messages that such matrices make up.
#pragma once

#include "merklize/matrix.hpp"

namespace merklize::detail {

/// The fastest way of loading that all of a matrix's rows allow.
enum class Access : u8 {
  line,           ///< the bytes of a run lie together
  strided_words,  ///< aligned 4-byte cells, a short stride apart
  table_words,    ///< 4-byte cells through a column table
  any_words,      ///< any cells, in aligned words
  any_bytes,
};

/// The simplest description that fits a matrix. All but the last are leaves of one run, hashed as they lie.
enum class Form : u8 {
  packed_rows,     ///< equally long lines, with no gap between them
  even_rows,       ///< equally long lines, a stride apart
  loose_rows,      ///< lines of any lengths, in any order
  packed_columns,  ///< columns of words
  even_columns,    ///< words, with a stride between columns and another between rows
  other,
};

/// What one matrix gives a leaf is a few runs, each of which is a stored row. If rows are joined by column, it is
/// one run, in which they take turns.
struct Segment {
  /// The cells, or the table of columns.
  const u8* data = nullptr;
  const u64* offsets = nullptr;
  /// The rows of the matrix's shape.
  u64 leaves = 0;
  /// The bytes within which ragged rows must lie.
  u64 extent = 0;
  i64 leaf_stride = 0;
  /// Between the stored rows of one leaf.
  i64 row_stride = 0;
  i64 column_stride = 0;
  i64 tree_stride = 0;
  u32 run_bytes = 0;
  u32 missing_bytes = 0;
  /// Where its words begin in a kernel's table of addresses, how many they are, and where its group's end. A group is
  /// neighbouring segments that one offset from those addresses serves.
  u16 first_word = 0;
  u16 table_words = 0;
  u16 group_end = 0;
  u8 group_segments = 0;
  /// The widest load that the whole group allows.
  u8 group_unit = 0;
  u8 log_element = 0;
  u8 log_runs = 0;
  u8 log_interleaved = 0;
  /// Neighbouring leaves lie in different stripes of the matrix, of which there are 2^log_stripes.
  u8 log_stripes = 0;
  /// The matrix is 2^lift times shorter than the layer.
  u8 lift = 0;
  /// Divides the address of each run and cell, and its place in the message. At most 16.
  u8 alignment = 1;
  /// The most bytes that always lie together and aligned, not counting a tag's shift. Zero if that is less than a word.
  u8 unit = 0;
  bool is_bit_reversed = false;
  Layout layout = Layout::strided;
  Encoding encoding = Encoding::raw;
  Access access = Access::any_bytes;
  Form form = Form::other;

  /// Each leaf is one line, hashed as it lies.
  [[nodiscard]] MERKLIZE_INLINE bool is_plain_line() const { return form <= Form::loose_rows; }
  /// For rows that are not ragged, and but for a short last one.
  [[nodiscard]] MERKLIZE_INLINE u32 leaf_bytes() const { return run_bytes << log_runs; }
  /// Every leaf is the same number of aligned words.
  [[nodiscard]] bool is_words() const { return unit > 0 && missing_bytes == 0; }
  [[nodiscard]] bool shares_order_and_encoding(const Segment& other) const {
    return is_bit_reversed == other.is_bit_reversed && log_stripes == other.log_stripes && encoding == other.encoding;
  }
  /// A leaf's rows lie equally far into both matrices, too.
  [[nodiscard]] bool shares_offsets(const Segment& other) const {
    return shares_order_and_encoding(other) && leaf_stride == other.leaf_stride && lift == other.lift;
  }
};

/// What is hashed into each node of one layer.
struct Message {
  u32 first_segment = 0;
  u32 segments = 0;
  /// Zero bytes that come before the rows.
  u32 tag_bytes = 0;
  /// The tag, and the rows of all segments but the first, whose length may vary.
  u32 other_bytes = 0;
};

}  // namespace merklize::detail
