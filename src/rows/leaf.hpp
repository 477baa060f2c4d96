// What both builders need to hash a leaf, besides a reader.
#pragma once

#include "core/digests.hpp"
#include "merklize/hash/message.hpp"
#include "merklize/shape.hpp"
#include "rows/reader.hpp"

namespace merklize {

/// The levels of chunks in the longest leaf, with its tag.
inline constexpr unsigned leaf_chunk_depth = 21;
static_assert(u64{1024} << leaf_chunk_depth > max_leaf_bytes);

/// The state of a chunked or a lifted hash between blocks.
using Chain = Array<u32, 8>;

/// Takes `state` through whole blocks of a message that goes on after them, and gives its chain.
template <class Word, class H, class State, class Reader>
MERKLIZE_INLINE auto absorb_prefix(const H& hash, State state, Reader& read, u32 bytes) {
  MERKLIZE_KEEP_LOOP
  for (; bytes > 0; bytes -= H::block_bytes) {
    typename H::template Block<Word> block;
    read(block, H::block_bytes);
    hash.absorb(state, block);
  }
  return state.chain;
}

/// The row of a shared prefix's states that a leaf goes on from is `lifted_row(leaf, lift)`. This is a leaf for a row.
MERKLIZE_INLINE u64 first_leaf_of_row(u64 row, unsigned lift) { return (row & ~u64{1}) << lift | (row & 1); }

/// A prehashed leaf.
template <class H>
MERKLIZE_INLINE auto read_digest(const Segment& segment, u64 tree, u64 index) {
  const Matrix& matrix = segment.matrix;
  Array<u32, H::digest_bytes / 4> words{};
  MERKLIZE_KEEP_LOOP
  for (u32 part = 0, filled = 0; filled < H::digest_bytes; ++part) {
    const Row row = locate_row(matrix, tree, index, part);
    if (segment.access == Access::line && segment.alignment >= 4 && matrix.encoding == Encoding::raw) {
      load_packed<4>(words, filled, filled + row.bytes, cell(matrix, row.offset, 0));
    } else {
      load_bytes(words, filled, filled + row.bytes, matrix, row.offset, 0);
    }
    filled += row.bytes;
  }
  typename H::template Digest<> digest;
  memcpy(&digest, &words, sizeof digest);
  return digest;
}

/// The hash of the digests of a message's pieces.
template <class H>
MERKLIZE_INLINE auto digest_in_pieces(const H& hash, MessageReader& reader, const LeafRule& rule) {
  using Word = typename H::Scalar;
  constexpr unsigned outer_depth = 5;
  static_assert(u64{1024} << outer_depth >= max_partitions * max_digest_bytes);

  Array<Word, H::block_words + H::digest_words> queue{};
  u32 queued = 0;
  u32 left = reader.length();
  const auto read_digests = [&](auto& block, u32 bytes) {
    MERKLIZE_KEEP_LOOP
    for (; queued * sizeof(Word) < bytes; queued += H::digest_words) {
      const u32 piece = hash::smaller(left, rule.piece_bytes);
      const auto digest = hash::read_message<Word, leaf_chunk_depth>(hash, reader, piece).digest();
      left -= piece;
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < H::digest_words; ++i) queue[queued + i] = digest[i];
    }
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < H::block_words; ++i) block[i] = i < queued ? queue[i] : 0;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < H::digest_words; ++i) queue[i] = queue[H::block_words + i];
    queued -= static_cast<u32>(bytes / sizeof(Word));
  };
  return hash::read_message<Word, outer_depth>(hash, read_digests, rule.pieces(left) * H::digest_bytes).digest();
}

}  // namespace merklize
