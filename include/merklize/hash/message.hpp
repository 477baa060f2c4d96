// Runs an ordinary hash over a message of known length, a block at a time. A reader supplies the blocks:
// `read(block, bytes)` fills `block` with the next `bytes` bytes of the message, and zeros after them.
#pragma once

#include "merklize/hash/word.hpp"

namespace merklize::hash {

/// Enough levels of chunks for any message of less than 2^64 bytes.
inline constexpr unsigned any_chunk_depth = 54;
/// Enough for the longest leaf, with its tag.
inline constexpr unsigned leaf_chunk_depth = 21;

/// The finished subtrees of a chunked hash that still wait for a right sibling, in a message of 2^Depth chunks at most.
template <class H, class Word, unsigned Depth>
using ChunkStack = Array<typename H::template Chain<Word>, Depth>;

/// A reader derives from this if the messages in its lanes differ in length, and all end in one block. After that
/// block, its `missing` has how much shorter each is than the longest, and before it zeros.
struct UnevenReader {};

/// Takes `state` through the next `length` bytes, and finishes.
template <class Word, class H, class State, class Reader, class Length>
MERKLIZE_INLINE auto read_blocks(const H& hash, State state, Reader& read, Length length) {
  typename H::template Block<Word> block;
  constexpr Length most_in_last = H::block_bytes - (H::pads ? 1 : 0);
  MERKLIZE_KEEP_LOOP
  for (;; length -= H::block_bytes) {
    read(block, static_cast<u32>(smaller<Length>(length, H::block_bytes)));
    if (length <= most_in_last) break;
    hash.absorb(state, block);
  }
  if constexpr (std::is_base_of_v<UnevenReader, Reader>) {
    return hash.absorb_last(state, block, static_cast<u32>(length), read.template missing<Word>());
  } else {
    return hash.absorb_last(state, block, static_cast<u32>(length));
  }
}

/// Makes the tree over the chunks of `length` bytes. `maker.chunk(number, bytes, is_top)` and `maker.parent(left,
/// right, is_top)` each give a node, and `maker.chain(node)` gives what its parent takes.
template <class H, class Word, unsigned Depth, class Maker, class Length>
MERKLIZE_INLINE auto join_chunks(const Maker& maker, Length length) {
  ChunkStack<H, Word, Depth> stack;
  unsigned depth = 0;
  MERKLIZE_KEEP_LOOP
  for (Length chunk = 0;; ++chunk, length -= H::chunk_bytes) {
    const bool last = length <= H::chunk_bytes;
    auto node = maker.chunk(chunk, static_cast<u32>(smaller<Length>(length, H::chunk_bytes)), last && depth == 0);
    // Each low one-bit of the chunk's number is a subtree that it completes. The last chunk completes them all.
    MERKLIZE_KEEP_LOOP
    for (Length completes = last ? ~Length{0} : chunk;; completes /= 2) {
      if (last && depth == 0) return node;
      const auto chain = maker.chain(node);
      if (completes % 2 == 0) {
        stack[depth++] = chain;
        break;
      }
      --depth;
      node = maker.parent(stack[depth], chain, last && depth == 0);
    }
  }
}

/// Its nodes are outputs, so the caller can still choose what the top one gives.
template <class Word, class H, class Reader>
struct OutputMaker {
  const H& hash;
  Reader& read;
  u64 first_chunk;

  [[nodiscard]] MERKLIZE_INLINE auto chunk(u64 number, u32 bytes, bool /*is_top*/) const {
    return read_blocks<Word>(hash, hash.template start<Word>(first_chunk + number), read, bytes);
  }

  template <class Chain>
  [[nodiscard]] MERKLIZE_INLINE auto parent(const Chain& left, const Chain& right, bool /*is_top*/) const {
    return hash.parent(left, right);
  }

  template <class Output>
  MERKLIZE_INLINE static auto chain(const Output& output) {
    return output.chain();
  }
};

/// The output of the subtree over the next `length` bytes, whose first chunk is chunk `first` of the message.
template <class Word, unsigned Depth, class H, class Reader, class Length>
MERKLIZE_INLINE auto read_chunks(const H& hash, Reader& read, Length length, u64 first = 0) {
  return join_chunks<H, Word, Depth>(OutputMaker<Word, H, Reader>{hash, read, first}, length);
}

/// The output of the whole message.
template <class Word, unsigned Depth = any_chunk_depth, class H, class Reader, class Length>
MERKLIZE_INLINE auto read_message(const H& hash, Reader& read, Length length) {
  if constexpr (H::chunk_bytes > 0) {
    return read_chunks<Word, Depth>(hash, read, length);
  } else {
    return read_blocks<Word>(hash, hash.template start<Word>(), read, length);
  }
}

/// The output of a message that lies in registers: the first `Bytes` bytes of `words`, which are zero after them.
template <unsigned Bytes, class H, class Word, unsigned Size>
MERKLIZE_INLINE auto output_of_words(const H& hash, const Array<Word, Size>& words) {
  static_assert(std::is_class_v<Word> || (std::is_unsigned_v<Word> && sizeof(Word) == sizeof(typename H::Scalar)),
                "words must be the hash's own Scalar: u64 for Keccak and BLAKE2b, and u32 for the others");
  static_assert(Bytes > 0 && Bytes <= Size * sizeof(typename H::Scalar) &&
                (H::chunk_bytes == 0 || Bytes <= H::chunk_bytes));
  constexpr unsigned inner_blocks = (H::pads ? Bytes : Bytes - 1) / H::block_bytes;
  auto state = hash.template start<Word>();
  typename H::template Block<Word> block;
  MERKLIZE_UNROLL
  for (unsigned index = 0; index <= inner_blocks; ++index) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < H::block_words; ++i) {
      const unsigned at = index * H::block_words + i;
      block[i] = at < Size ? words[at % Size] : Word(0);
    }
    if (index != inner_blocks) hash.absorb(state, block);
  }
  return hash.absorb_last(state, block, Bytes - inner_blocks * H::block_bytes);
}

/// The output of the message that is exactly `words`. Take `digest()` of it, or `next_block()` for more.
template <class H, class Word, unsigned Size>
MERKLIZE_INLINE auto output_of(const H& hash, const Array<Word, Size>& words) {
  return output_of_words<Size * sizeof(typename H::Scalar)>(hash, words);
}

/// The ordinary hash of two digests, joined.
template <class H, class Word, unsigned Size>
MERKLIZE_INLINE Array<Word, Size> pair(const H& hash, const Array<Word, Size>& left, const Array<Word, Size>& right) {
  return output_of(hash, join<2 * Size>(left, right)).digest();
}

}  // namespace merklize::hash
