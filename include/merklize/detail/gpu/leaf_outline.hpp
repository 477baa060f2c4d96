// The compressions of one BLAKE3 leaf, numbered so that any thread can take any of them.
#pragma once

#include "merklize/detail/gpu/folded_job.hpp"

namespace merklize::detail {

/// Each piece of a leaf is a message with its own chunks, and a leaf that is hashed whole is one piece. Blocks make a
/// chain of each chunk. Joins then make the leaf's digest of those, and each writes over the first chain that it needs.
class LeafOutline {
 public:
  static constexpr u32 block_bytes = folded_block_bytes;
  static constexpr u32 block_words = block_bytes / 4;
  static constexpr u32 chunk_bytes = 1024;

  struct Block {
    /// In bytes of the leaf: where it starts, and where its piece ends.
    u32 start;
    u32 end;
    /// The number of its chunk in the piece, and in the leaf.
    u32 chunk;
    u32 chain;
    /// Its number among the blocks of its chunk, and their count.
    u32 within;
    u32 of_chunk;
    bool is_in_only_chunk;
  };

  /// A parent of two chains, or a block of the pieces' digests.
  struct Join {
    u32 left;
    u32 right;
    u32 bytes;
    bool is_parent;
    /// It begins from the key, and not from the join before.
    bool begins;
    bool is_root;
  };

  /// `digest_bytes` of each piece's last chain are hashed together, and must fit in a chunk. Zero is a whole leaf.
  /// No scheme masks the digests of pieces.
  LeafOutline(u32 bytes, u32 piece_bytes, u32 digest_bytes)
      : bytes_(bytes),
        piece_bytes_(piece_bytes),
        digest_words_(digest_bytes / 4),
        pieces_(ceil_div(bytes, piece_bytes)),
        piece_blocks_(ceil_div(piece_bytes, block_bytes)),
        piece_chunks_(ceil_div(piece_bytes, chunk_bytes)),
        blocks_(bytes / piece_bytes * piece_blocks_ + ceil_div(bytes % piece_bytes, block_bytes)),
        chunks_(bytes / piece_bytes * piece_chunks_ + ceil_div(bytes % piece_bytes, chunk_bytes)),
        joins_(parents() + ceil_div(pieces_ * digest_words_, block_words)),
        chains_(chunks_ + (pieces_ * digest_words_ % block_words == 0 ? 0 : 1)) {}

  [[nodiscard]] MERKLIZE_INLINE u32 blocks() const { return blocks_; }
  [[nodiscard]] MERKLIZE_INLINE u32 joins() const { return joins_; }
  [[nodiscard]] MERKLIZE_INLINE u32 compressions() const { return blocks_ + joins_; }
  /// The most compressions that must follow one another: a chunk's, or the joins.
  [[nodiscard]] MERKLIZE_INLINE u32 longest_task() const {
    return larger(smaller(piece_blocks_, chunk_blocks), joins_);
  }
  /// One for each chunk, and then one of zeros if the digests leave a block short.
  [[nodiscard]] MERKLIZE_INLINE u32 chains() const { return chains_; }

  [[nodiscard]] MERKLIZE_INLINE Block block(u32 number) const {
    const u32 piece = number / piece_blocks_;
    const u32 in_piece = number % piece_blocks_;
    const u32 chunk = in_piece / chunk_blocks;
    const u32 length = smaller(bytes_ - piece * piece_bytes_, piece_bytes_);
    return {.start = piece * piece_bytes_ + in_piece * block_bytes,
            .end = piece * piece_bytes_ + length,
            .chunk = chunk,
            .chain = piece * piece_chunks_ + chunk,
            .within = in_piece % chunk_blocks,
            .of_chunk = smaller(ceil_div(length, block_bytes) - chunk * chunk_blocks, chunk_blocks),
            .is_in_only_chunk = length <= chunk_bytes};
  }

  /// Each piece's parents come level by level, and the blocks of digests come last.
  [[nodiscard]] MERKLIZE_INLINE Join join(u32 number) const {
    if (number >= parents()) {
      const u32 words = pieces_ * digest_words_ - (number - parents()) * block_words;
      return {0, 0, 4 * smaller(words, block_words), false, number == parents(), words <= block_words};
    }
    const u32 first = number / (piece_chunks_ - 1) * piece_chunks_;
    const u32 count = smaller(chunks_ - first, piece_chunks_);
    u32 span = 1;
    u32 left = 0;
    MERKLIZE_KEEP_LOOP
    for (u32 before = number % (piece_chunks_ - 1); before > 0; --before) {
      left += 2 * span;
      if (left + span >= count) left = 0, span *= 2;
    }
    return {first + left, first + left + span, block_bytes, true, true, 2 * span >= count};
  }

  /// Which word of the leaf's chains a join takes as that word of its block.
  [[nodiscard]] MERKLIZE_INLINE u32 word_of_join(u32 number, u32 word) const {
    if (number < parents()) {
      const Join parent = join(number);
      return (word < Chain::size ? parent.left : parent.right) * Chain::size + word % Chain::size;
    }
    const u32 of_digests = (number - parents()) * block_words + word;
    return smaller(of_digests / digest_words_ * piece_chunks_, chunks_) * Chain::size + of_digests % digest_words_;
  }

 private:
  static constexpr u32 chunk_blocks = chunk_bytes / block_bytes;

  [[nodiscard]] MERKLIZE_INLINE u32 parents() const { return chunks_ - pieces_; }

  u32 bytes_;
  u32 piece_bytes_;
  u32 digest_words_;
  u32 pieces_;
  u32 piece_blocks_;
  u32 piece_chunks_;
  u32 blocks_;
  u32 chunks_;
  u32 joins_;
  u32 chains_;
};

}  // namespace merklize::detail
