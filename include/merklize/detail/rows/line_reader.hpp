// Reads one line of bytes at any address, as aligned words that are shifted into place. It reads no byte outside it.
#pragma once

#include "merklize/detail/rows/load.hpp"
#include "merklize/hash/ordinary.hpp"

namespace merklize::detail {

class LineReader : public hash::DivergentReader {
 public:
  /// The message is `tag_bytes` of zeros, at most one, and then the line.
  MERKLIZE_INLINE LineReader(const u8* line, u32 bytes, u32 tag_bytes) : length_(tag_bytes + bytes) {
    const u32 head_bytes = smaller(static_cast<u32>(-reinterpret_cast<u64>(line) % 4), bytes);
    const u32 tail_bytes = (bytes - head_bytes) % 4;
    next_ = line + head_bytes;
    words_left_ = static_cast<int>((bytes - head_bytes) / 4);
    shift_ = 32 - 8 * (tag_bytes + head_bytes);
    const u8* tail = line + (bytes - tail_bytes);
    const int heads = static_cast<int>(head_bytes);
    const int tails = static_cast<int>(tail_bytes);
    MERKLIZE_UNROLL
    for (int i = 0; i < 3; ++i) {
      if (i < heads) before_ |= u32{next_[-1 - i]} << (24 - 8 * i);
      if (i < tails) tail_ |= u32{tail[i]} << (8 * i);
    }
  }

  [[nodiscard]] MERKLIZE_INLINE u32 length() const { return length_; }

  template <class Block>
  MERKLIZE_INLINE void operator()(Block& block, u32 /*bytes*/) {
    constexpr int size = sizeof(Block) / 4;
    Array<u32, size> words;
    if (words_left_ >= size) {
      load_packed<4>(words, 0, sizeof words, next_);
    } else {
      // Through masks, whose bits become predicates several at a time.
      using Mask = std::conditional_t<(size > 32), u64, u32>;
      const Mask at_tail = words_left_ < 0 ? 0 : Mask{1} << words_left_;
      const Mask before_tail = words_left_ < 0 ? 0 : at_tail - 1;
      MERKLIZE_UNROLL
      for (int i = 0; i < size; ++i) words[i] = (at_tail >> i & 1) != 0 ? tail_ : 0;
      MERKLIZE_UNROLL
      for (int i = 0; i < size; ++i) {
        if ((before_tail >> i & 1) != 0) words[i] = load_aligned<4>(next_ + 4 * i)[0];
      }
    }
    words_left_ -= size;
    if (words_left_ >= 0) next_ += sizeof words;
    shift_in(words, before_, shift_);
    hand_over(block, words);
  }

 private:
  const u8* next_;
  u32 length_;
  /// Whole aligned words.
  int words_left_;
  u32 shift_;
  /// The bytes before those words, at the top of a word, and the bytes after them.
  u32 before_ = 0;
  u32 tail_ = 0;
};

}  // namespace merklize::detail
