// Reads a message of aligned words through a table of their addresses in the first stored leaf. Every layout, element
// size and order of cells is then the same few instructions: one multiply-add and one load for each word.
#pragma once

#include "merklize/detail/rows/load.hpp"
#include "merklize/hash/ordinary.hpp"

namespace merklize::detail {

/// The most words of all the messages that one table serves.
inline constexpr u32 max_table_words = 4096;

/// Addresses are loaded two at a time, so each message begins at an even word.
struct alignas(16) AddressPair {
  u64 addresses[2];
};

class WordReader : public hash::SparingReader {
 public:
  MERKLIZE_INLINE WordReader(const Segment* segments, const Message& message, const AddressPair* table, u32 index)
      : group_(segments + message.first_segment),
        table_(table),
        index_(index),
        at_(group_->first_word),
        length_(message.other_bytes + group_->leaf_bytes()) {
    enter_group();
  }

  /// Of the whole message.
  [[nodiscard]] MERKLIZE_INLINE u32 length() const { return length_; }

  /// Passes over whole blocks, short of the last.
  MERKLIZE_INLINE void skip(u32 bytes) {
    for (at_ += bytes / 4; at_ >= end_;) next_group();
  }

  /// Unless `AtAnyWord`, a whole block begins at an even word.
  template <bool AtAnyWord = false, class Block>
  MERKLIZE_INLINE void operator()(Block& block, u32 bytes) {
    constexpr unsigned size = sizeof(Block) / 4;
    Array<u32, size> words;
    if (bytes == sizeof block && at_ + size <= end_ && (!AtAnyWord || at_ % 2 == 0)) {
      load_whole(words);
      encode(encoding_, words, 0, sizeof block);
      at_ += size;
    } else {
      words = {};
      load_parts(words, bytes);
    }
    hand_over(block, words);
  }

 private:
  MERKLIZE_INLINE void enter_group() {
    end_ = group_->group_end;
    unit_ = group_->group_unit;
    encoding_ = group_->encoding;
    stride_ = static_cast<int>(group_->leaf_stride);
    stored_ = static_cast<int>(stored_leaf(*group_, lifted_row(index_, group_->lift)));
  }

  MERKLIZE_INLINE void next_group() {
    group_ += group_->group_segments;
    enter_group();
  }

  [[nodiscard]] MERKLIZE_INLINE const u8* in_this_leaf(u64 address) const {
    return reinterpret_cast<const u8*>(add_product(address, stored_, stride_));  // NOLINT(performance-no-int-to-ptr)
  }

  template <unsigned Bytes, unsigned Size>
  MERKLIZE_INLINE void load_whole_in_units(Array<u32, Size>& words) const {
    const AddressPair* pairs = table_ + at_ / 2;
    load_units<Bytes>(words, 0, 4 * Size, [&](unsigned unit) {
      const unsigned word = unit * (Bytes / 4);
      const AddressPair pair = pairs[word / 2];
      return in_this_leaf(pair.addresses[word % 2]);
    });
  }

  template <unsigned Size>
  MERKLIZE_INLINE void load_whole(Array<u32, Size>& words) const {
    if (unit_ == 4) {
      load_whole_in_units<4>(words);
    } else if (unit_ == 8 || vector_bytes<Size> == 8) {
      load_whole_in_units<8>(words);
    } else {
      load_whole_in_units<vector_bytes<Size>>(words);
    }
  }

  /// A block that is short, or that spans groups.
  template <unsigned Size>
  MERKLIZE_INLINE void load_parts(Array<u32, Size>& words, u32 bytes) {
    const u64* addresses = &table_->addresses[0] + at_;
    MERKLIZE_KEEP_LOOP
    for (u32 filled = 0; filled < bytes;) {
      if (at_ == end_) next_group();
      const u32 end = smaller(filled + 4 * (end_ - at_), bytes);
      load_some_units<4>(words, filled, end, [&](unsigned word) { return in_this_leaf(addresses[word]); });
      encode(encoding_, words, filled, end);
      at_ += (end - filled) / 4;
      filled = end;
    }
  }

  const Segment* group_;
  const AddressPair* table_;
  u32 index_;
  /// In words of the table.
  u32 at_;
  u32 end_ = 0;
  u32 length_;
  u32 unit_ = 4;
  Encoding encoding_ = Encoding::raw;
  int stored_ = 0;
  int stride_ = 0;
};

/// For a leaf in pieces, each of which begins a block wherever the last one ended.
struct PieceWords : hash::SparingReader {
  WordReader& words;

  template <class Block>
  MERKLIZE_INLINE void operator()(Block& block, u32 bytes) {
    words.operator()<true>(block, bytes);
  }
};

/// Puts a tag of zero bytes before the words of another reader.
template <class Words>
class TaggedWords : public hash::ShortReader {
 public:
  /// `bytes` are those of the words.
  MERKLIZE_INLINE TaggedWords(Words& words, u32 bytes, u32 tag_bytes)
      : words_(words), left_(bytes), shift_(32 - 8 * tag_bytes) {}

  template <unsigned Size>
  MERKLIZE_INLINE void operator()(Array<u32, Size>& block, u32 /*bytes*/) {
    const u32 bytes = smaller(left_, 4 * Size);
    left_ -= bytes;
    words_(block, bytes);
    shift_in(block, before_, shift_);
  }

 private:
  Words& words_;
  u32 left_;
  u32 shift_;
  u32 before_ = 0;
};

}  // namespace merklize::detail
