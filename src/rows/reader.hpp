// Reads the message of one node: the rows of any matrices, joined.
#pragma once

#include "rows/load.hpp"

namespace merklize {

/// The fastest way of loading that all of a matrix's rows allow.
enum class Access : u8 {
  line,           ///< a row's bytes lie together
  strided_words,  ///< aligned 4-byte cells, a short stride apart
  strided_pairs,  ///< the same, of 8 bytes
  table_words,    ///< 4-byte cells through a column table
  any_words,      ///< any cells, in aligned words
  any_bytes,
};

/// A matrix, as it takes part in a message.
struct Segment {
  Matrix matrix;
  Access access = Access::any_bytes;
  /// Divides the address of each row, and its place in the message. At most 16.
  u8 alignment = 1;
  /// The matrix is 2^lift times shorter than the layer.
  u8 lift = 0;
  /// Its words are aligned and hashed as they lie, in a line or a stride apart.
  bool is_quick = false;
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

class MessageReader {
 public:
  MessageReader() = default;

  MERKLIZE_INLINE MessageReader(const Segment* segments, const Message& message, u64 tree, u64 index)
      : segment_(segments + message.first_segment), tree_(tree), index_(index), zeros_(message.tag_bytes) {
    locate();
    length_ = message.other_bytes + (row_.bytes << segment_->matrix.log_rows_per_leaf);
  }

  /// Of the whole message.
  [[nodiscard]] MERKLIZE_INLINE u32 length() const { return length_; }

  /// Passes over whole blocks, short of the last, in a message with no tag.
  MERKLIZE_INLINE void skip(u32 bytes) {
    for (at_ += bytes; at_ > row_.bytes;) {
      at_ -= row_.bytes;
      next_row();
    }
  }

  template <class Block>
  MERKLIZE_INLINE void operator()(Block& block, u32 bytes) {
    Array<u32, sizeof(Block) / 4> words{};
    u32 filled = zeros_;
    zeros_ = 0;
    MERKLIZE_KEEP_LOOP
    while (filled < bytes) {
      if (at_ == row_.bytes) {
        at_ = 0;
        next_row();
      }
      const u32 count = hash::smaller(row_.bytes - at_, bytes - filled);
      if (count == sizeof block && segment_->is_quick) {
        load_whole(block);
        at_ += count;
        return;
      }
      load(words, filled, filled + count);
      filled += count;
      at_ += count;
    }
    memcpy(&block, &words, sizeof block);
  }

 private:
  MERKLIZE_INLINE void locate() {
    row_ = locate_row(segment_->matrix, tree_, lifted_row(index_, segment_->lift), part_);
  }

  MERKLIZE_INLINE void next_row() {
    if (++part_ >> segment_->matrix.log_rows_per_leaf != 0) {
      part_ = 0;
      ++segment_;
    }
    locate();
  }

  /// What `load` does for a whole block of a quick segment, with none of its questions.
  template <class Block>
  MERKLIZE_INLINE void load_whole(Block& block) const {
    constexpr unsigned size = sizeof(Block) / 4;
    const Matrix& matrix = segment_->matrix;
    const u8* row = static_cast<const u8*>(matrix.data) + row_.offset;
    Array<u32, size> words;
    if (segment_->access == Access::strided_words) {
      load_strided<4>(words, 0, sizeof block, row + at_ / 4 * matrix.column_stride, matrix.column_stride);
    } else if (segment_->alignment >= vector_bytes<size>) {
      load_packed<vector_bytes<size>>(words, 0, sizeof block, row + at_);
    } else {
      load_packed<4>(words, 0, sizeof block, row + at_);
    }
    memcpy(&block, &words, sizeof block);
  }

  template <unsigned Size>
  MERKLIZE_INLINE void load(Array<u32, Size>& words, u32 first, u32 end) const {
    const Matrix& matrix = segment_->matrix;
    const Access access = segment_->access;
    const auto from = [&](i64 within) { return static_cast<const u8*>(matrix.data) + (row_.offset + within); };
    if (access == Access::line) {
      load_line(words, first, end, from(at_), segment_->alignment);
    } else if (access == Access::strided_words) {
      load_strided<4>(words, first, end, from(at_ / 4 * matrix.column_stride), matrix.column_stride);
    } else if (access == Access::strided_pairs) {
      load_strided<8>(words, first, end, from(at_ / 8 * matrix.column_stride), matrix.column_stride);
    } else if (access == Access::table_words) {
      const i64 column = (i64{at_} - first) / 4;
      load_units<4>(words, first, end,
                    [&](unsigned word) { return column_table(matrix)[column + word] + row_.offset; });
    } else if (access == Access::any_words) {
      load_units<4>(words, first, end,
                    [&](unsigned word) { return byte_address(matrix, row_.offset, at_ - first + 4 * word); });
    } else {
      load_bytes(words, first, end, matrix, row_.offset, at_);
      return;
    }
    encode(matrix.encoding, words, first, end);
  }

  const Segment* segment_ = nullptr;
  u64 tree_ = 0;
  u64 index_ = 0;
  Row row_{};
  u32 part_ = 0;
  u32 at_ = 0;
  u32 zeros_ = 0;
  u32 length_ = 0;
};

}  // namespace merklize
