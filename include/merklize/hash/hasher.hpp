// Hashing bytes on one thread, at once or in pieces. A digest is little-endian words, so its bytes lie in order.
#pragma once

#include "merklize/hash/message.hpp"

namespace merklize::hash {

/// Reads a message that lies in one piece, at any alignment.
struct ByteReader {
  const u8* next;

  template <class Block>
  MERKLIZE_INLINE void operator()(Block& block, u32 bytes) {
    if (bytes == sizeof block) {
      memcpy(&block, next, sizeof block);
    } else {
      Block staged{};
      if (bytes > 0) memcpy(&staged, next, bytes);
      block = staged;
    }
    next += bytes;
  }
};

/// The digest of `bytes` bytes at `data`.
template <class H>
MERKLIZE_INLINE auto digest(const H& hash, const void* data, u64 bytes) {
  ByteReader reader{static_cast<const u8*>(data)};
  return read_message<typename H::Scalar>(hash, reader, bytes).digest();
}

/// Writes the next `bytes` bytes of an extendable output. Calls continue each other if they take whole blocks.
template <class Output>
MERKLIZE_INLINE void squeeze(Output& output, void* to, u64 bytes) {
  constexpr u64 block_bytes = sizeof output.next_block();
  for (u64 done = 0; done < bytes; done += block_bytes) {
    const auto block = output.next_block();
    memcpy(static_cast<u8*>(to) + done, &block, smaller(block_bytes, bytes - done));
  }
}

/// The finished subtrees of a chunked hash.
template <class H, bool Chunked = (H::chunk_bytes > 0)>
struct Subtrees {};

template <class H>
struct Subtrees<H, true> {
  ChunkStack<H, typename H::Scalar, any_chunk_depth + 1> stack{};
  unsigned depth = 0;
  unsigned joins_due = 0;  // put off until more follows, since the last of them might be the root
};

/// Hashes a message that arrives in pieces. It is trivially copyable: a copy goes on from the same point.
template <class H>
class Hasher {
  using Word = typename H::Scalar;

 public:
  MERKLIZE_INLINE explicit Hasher(const H& hash = H()) : hash_(hash), state_(hash.template start<Word>()) {}

  MERKLIZE_OUT_OF_LINE Hasher& update(const void* data, u64 bytes) {
    for (const auto* next = static_cast<const u8*>(data); bytes > 0;) {
      if (held_ == H::block_bytes) absorb_block();
      join_subtrees();
      const auto taken = static_cast<u32>(smaller<u64>(bytes, H::block_bytes - held_));
      if (taken == H::block_bytes) {
        memcpy(&block_, next, H::block_bytes);
      } else {
        if (held_ == 0) block_ = {};
        memcpy(reinterpret_cast<u8*>(&block_) + held_, next, taken);
      }
      held_ += taken;
      next += taken;
      bytes -= taken;
    }
    return *this;
  }

  /// For a chunked hash: skips `chunks` chunks that were hashed elsewhere. They are a power of two, begin at a
  /// multiple of it, follow only other subtrees, and are not the whole message.
  template <class Chain>
  MERKLIZE_OUT_OF_LINE void add_subtree(const Chain& chain, u64 chunks) {
    join_subtrees();
    subtrees_.stack[subtrees_.depth++] = chain;
    const u64 first = absorbed_ / H::chunk_bytes;
    for (u64 number = first / chunks; number % 2 == 1; number /= 2) ++subtrees_.joins_due;
    absorbed_ = (first + chunks) * H::chunk_bytes;
    state_ = hash_.template start<Word>(first + chunks);
  }

  /// The output of the message so far: take its `digest()`, or `squeeze` it.
  [[nodiscard]] MERKLIZE_OUT_OF_LINE auto output() const {
    auto state = state_;
    const bool ends_empty = H::pads && held_ == H::block_bytes;
    if (ends_empty) hash_.absorb(state, block_);
    auto output = hash_.absorb_last(state, ends_empty ? Block{} : block_, ends_empty ? 0 : held_);
    if constexpr (H::chunk_bytes > 0) {
      unsigned depth = subtrees_.depth;
      if (held_ == 0 && depth > 0) {
        depth -= 2;
        output = hash_.parent(subtrees_.stack[depth], subtrees_.stack[depth + 1]);
      }
      while (depth > 0) output = hash_.parent(subtrees_.stack[--depth], output.chain());
    }
    return output;
  }

  [[nodiscard]] MERKLIZE_INLINE auto digest() const { return output().digest(); }

 private:
  using Block = typename H::template Block<Word>;

  MERKLIZE_INLINE void join_subtrees() {
    if constexpr (H::chunk_bytes > 0) {
      for (; subtrees_.joins_due > 0; --subtrees_.joins_due) {
        const unsigned right = --subtrees_.depth;
        subtrees_.stack[right - 1] = hash_.parent(subtrees_.stack[right - 1], subtrees_.stack[right]).chain();
      }
    }
  }

  MERKLIZE_INLINE void absorb_block() {
    held_ = 0;
    if constexpr (H::chunk_bytes > 0) {
      if ((absorbed_ + H::block_bytes) % H::chunk_bytes == 0) {
        add_subtree(hash_.absorb_last(state_, block_, H::block_bytes).chain(), 1);
        return;
      }
    }
    hash_.absorb(state_, block_);
    absorbed_ += H::block_bytes;
  }

  H hash_;
  typename H::template State<Word> state_;
  Block block_{};  // held back, since the last block is hashed differently
  u32 held_ = 0;
  u64 absorbed_ = 0;
  Subtrees<H> subtrees_;
};

}  // namespace merklize::hash
