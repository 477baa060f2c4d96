// Reads the message of one node: the rows of any matrices, joined.
#pragma once

#include "merklize/detail/rows/load.hpp"

namespace merklize::detail {

class MessageReader {
 public:
  MessageReader() = default;

  MERKLIZE_INLINE MessageReader(const Segment* segments, const Message& message, u64 tree, u64 index)
      : segment_(segments + message.first_segment), tree_(tree), index_(index), zeros_(message.tag_bytes) {
    locate();
    length_ = message.other_bytes + (run_.bytes << segment_->log_runs);
  }

  /// Of the whole message.
  [[nodiscard]] MERKLIZE_INLINE u32 length() const { return length_; }

  /// Passes over whole blocks, short of the last.
  MERKLIZE_INLINE void skip(u32 bytes) {
    if (bytes == 0) return;
    at_ += bytes - zeros_;
    for (zeros_ = 0; at_ > run_.bytes;) {
      at_ -= run_.bytes;
      next_run();
    }
  }

  template <class Block>
  MERKLIZE_INLINE void operator()(Block& block, u32 bytes) {
    Array<u32, sizeof(Block) / 4> words{};
    u32 filled = zeros_;
    zeros_ = 0;
    MERKLIZE_KEEP_LOOP
    while (filled < bytes) {
      if (at_ == run_.bytes) {
        at_ = 0;
        next_run();
      }
      const u32 count = smaller(run_.bytes - at_, bytes - filled);
      load(words, filled, filled + count);
      filled += count;
      at_ += count;
    }
    hand_over(block, words);
  }

 private:
  MERKLIZE_INLINE void locate() { run_ = locate_run(*segment_, tree_, lifted_row(index_, segment_->lift), number_); }

  MERKLIZE_INLINE void next_run() {
    if (++number_ >> segment_->log_runs != 0) {
      number_ = 0;
      ++segment_;
    }
    locate();
  }

  template <unsigned Size>
  MERKLIZE_INLINE void load(Array<u32, Size>& words, u32 first, u32 end) const {
    const Segment& segment = *segment_;
    const Access access = segment.access;
    const auto from = [&](i64 within) { return segment.data + (run_.offset + within); };
    if (access == Access::line) {
      load_line(words, first, end, from(at_), segment.alignment);
    } else if (access == Access::strided_words) {
      load_strided(words, first, end, from(at_ / 4 * segment.column_stride), segment.column_stride);
    } else if (access == Access::table_words) {
      const i64 column = (i64{at_} - first) / 4;
      load_units<4>(words, first, end,
                    [&](unsigned word) { return column_table(segment)[column + word] + run_.offset; });
    } else {
      load_slowly(words, first, end, segment, run_.offset, at_, access == Access::any_words);
      if (access == Access::any_bytes) return;
    }
    encode(segment.encoding, words, first, end);
  }

  const Segment* segment_ = nullptr;
  u64 tree_ = 0;
  u64 index_ = 0;
  Run run_{};
  u32 number_ = 0;
  u32 at_ = 0;
  u32 zeros_ = 0;
  u32 length_ = 0;
};

}  // namespace merklize::detail
