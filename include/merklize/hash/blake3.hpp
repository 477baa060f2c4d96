// BLAKE3: plain or keyed, with output of any length. hasher.hpp joins the chunks of a long message.
#pragma once

#include "merklize/hash/blake_round.hpp"
#include "merklize/hash/ordinary.hpp"

namespace merklize::hash {

template <unsigned DigestBytes, Sums Grouping = Sums::b_last>
class BasicBlake3 : public OrdinaryHash<BasicBlake3<DigestBytes, Grouping>, u32, 64, DigestBytes> {
 public:
  static constexpr bool binds_length = true;
  static constexpr unsigned element_bytes = 1;
  static constexpr unsigned cost = 1;
  static constexpr bool extendable = DigestBytes == 32;
  static constexpr bool takes_key = DigestBytes == 32;
  static constexpr unsigned chunk_bytes = 1024;

  /// Eight words that stand for a block, a chunk or a subtree, and all that came before in it.
  template <class Word>
  using Chain = Array<Word, 8>;

  /// A chunk under way.
  template <class Word>
  struct State {
    Chain<Word> chain;
    Word counter_low, counter_high;
    u32 flags;
  };

  /// The last compression of a chunk or a parent, put off until it is known whether it is the root's.
  template <class Word>
  struct Output {
    State<Word> state;
    Array<Word, 16> block;
    Word bytes;
    u64 blocks_given = 0;

    [[nodiscard]] MERKLIZE_INLINE Chain<Word> chain() const { return slice<0, 8>(compress(state, block, bytes)); }

    [[nodiscard]] MERKLIZE_INLINE Array<Word, DigestBytes / 4> digest() const {
      return slice<0, DigestBytes / 4>(root_block(0));
    }

    MERKLIZE_INLINE Array<Word, 16> next_block() { return root_block(blocks_given++); }

    [[nodiscard]] MERKLIZE_INLINE Array<Word, 16> root_block(u64 index) const {
      return compress(State<Word>{state.chain, low<Word>(index), low<Word>(index >> 32), state.flags | root}, block,
                      bytes);
    }
  };

  MERKLIZE_INLINE constexpr BasicBlake3() : key_{} {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) key_[i] = initial_word<u32>(i);
  }

  /// Keyed by 32 bytes, read as little-endian words.
  MERKLIZE_INLINE constexpr explicit BasicBlake3(const Array<u32, 8>& key) : key_(key), mode_(keyed) {}

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE State<Word> start(u64 chunk = 0) const {
    return {key<Word>(), low<Word>(chunk), low<Word>(chunk >> 32), mode_ | chunk_start};
  }

  template <class Word>
  MERKLIZE_INLINE void absorb(State<Word>& state, const Array<Word, 16>& block) const {
    advance(state, block, 64);
  }

  /// Ends a chunk.
  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Output<Word> absorb_last(const State<Word>& state, const Array<Word, 16>& block,
                                                         u32 bytes, const Word& missing = {}) const {
    return {
        {state.chain, state.counter_low, state.counter_high, state.flags | chunk_end}, block, Word(bytes) - missing};
  }

  template <class Word, class Reader>
  [[nodiscard]] MERKLIZE_INLINE Array<Word, DigestBytes / 4> unrolled_leaf(Reader& read, u32 length) const {
    if (!std::is_base_of_v<DivergentReader, Reader> && length <= chunk_bytes)
      return slice<0, DigestBytes / 4>(chunk_chain<Word>(0, read, length, true));
    if constexpr (std::is_base_of_v<SparingReader, Reader>) {
      return slice<0, DigestBytes / 4>(
          join_chunks<BasicBlake3, Word, leaf_chunk_depth>(ChainMaker<Word, Reader>{*this, read}, length));
    } else {
      return this->template looped_leaf<Word>(read, length);
    }
  }

  /// The chain of one chunk, which begins with the digest if the chunk is the whole message. It takes a single copy of
  /// the compression, so that a kernel's leaves and parents fit in the instruction cache together.
  template <class Word, class Reader>
  [[nodiscard]] MERKLIZE_INLINE Chain<Word> chunk_chain(u64 chunk, Reader& read, u32 length,
                                                        bool is_root = false) const {
    State<Word> state = start<Word>(chunk);
    MERKLIZE_KEEP_LOOP
    for (;; length -= 64) {
      Array<Word, 16> block;
      const u32 bytes = smaller(length, 64U);
      read(block, bytes);
      if (length == bytes) state.flags |= chunk_end | (is_root ? root : 0);
      advance(state, block, bytes);
      if (length == bytes) return state.chain;
    }
  }

  /// These two are for callers that make each compression's state themselves.
  [[nodiscard]] MERKLIZE_INLINE u8 flags_of_block(bool begins_chunk, bool ends_chunk, bool is_root) const {
    return static_cast<u8>(mode_ | (begins_chunk ? chunk_start : 0) | (ends_chunk ? chunk_end : 0) |
                           (is_root ? root : 0));
  }
  [[nodiscard]] MERKLIZE_INLINE u8 flags_of_parent(bool is_root) const {
    return flags_of_block(false, false, is_root) | inner_node;
  }

  /// The chain of the parent of two subtrees, which begins with the digest if that is the root.
  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Chain<Word> join_chains(const Chain<Word>& left, const Chain<Word>& right,
                                                        bool is_root) const {
    Output<Word> output = parent(left, right);
    if (is_root) output.state.flags |= root;
    return output.chain();
  }

  /// Joins two subtrees of one message. A Merkle tree's node is not this, but `hash::pair`.
  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Output<Word> parent(const Chain<Word>& left, const Chain<Word>& right) const {
    return {{key<Word>(), Word(0), Word(0), mode_ | inner_node}, join<16>(left, right), Word(64)};
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE static Chain<Word> save(const State<Word>& state) {
    return state.chain;
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE State<Word> restore(const Chain<Word>& chain, u32 bytes) const {
    return {chain, Word(bytes / chunk_bytes), Word(0), mode_ | (bytes % chunk_bytes == 0 ? chunk_start : 0)};
  }

  [[nodiscard]] MERKLIZE_INLINE auto for_busy_warps() const {
    return BasicBlake3<DigestBytes, Sums::a_last>(key_, mode_);
  }

  // The parts of a compression, for callers that spread one over several threads.
  static constexpr unsigned rounds = 7;

  MERKLIZE_INLINE static constexpr u64 order(unsigned round) {
    constexpr u64 orders[rounds] = {0x0123456789abcdef, 0x263a704d1bc59ef8, 0x34acd27e6590bf81, 0xa7c9e3df40b25816,
                                    0xcd9bfae872530164, 0x9eb58cf1d30a2647, 0xbf501986ea2c347d};
    return orders[round];
  }

  [[nodiscard]] MERKLIZE_INLINE OneBlock<u32> one_block() const {
    State<u32> state = start<u32>();
    state.flags |= chunk_end | root;
    return {before_rounds(state, 64U), {}};
  }

 private:
  template <unsigned, Sums>
  friend class BasicBlake3;

  static constexpr u32 chunk_start = 1, chunk_end = 2, inner_node = 4, root = 8, keyed = 16;

  /// Its nodes are chains, for which a whole leaf takes only two copies of the compression.
  template <class Word, class Reader>
  struct ChainMaker {
    const BasicBlake3& hash;
    Reader& read;

    [[nodiscard]] MERKLIZE_INLINE Chain<Word> chunk(u32 number, u32 bytes, bool is_top) const {
      return hash.chunk_chain<Word>(number, read, bytes, is_top);
    }

    [[nodiscard]] MERKLIZE_INLINE Chain<Word> parent(const Chain<Word>& left, const Chain<Word>& right,
                                                     bool is_top) const {
      return hash.join_chains(left, right, is_top);
    }

    MERKLIZE_INLINE static Chain<Word> chain(const Chain<Word>& node) { return node; }
  };

  MERKLIZE_INLINE constexpr BasicBlake3(const Array<u32, 8>& key, u32 mode) : key_(key), mode_(mode) {}

  template <class Word>
  MERKLIZE_INLINE void advance(State<Word>& state, const Array<Word, 16>& block, u32 bytes) const {
    state.chain = slice<0, 8>(compress(state, block, Word(bytes)));
    state.flags = mode_;
  }

  template <class Word>
  MERKLIZE_INLINE static Word low(u64 value) {
    return Word(static_cast<u32>(value));
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Chain<Word> key() const {
    Chain<Word> words;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) words[i] = Word(key_[i]);
    return words;
  }

  template <class Word>
  MERKLIZE_INLINE static Array<Word, 16> before_rounds(const State<Word>& state, const Word& bytes) {
    Array<Word, 16> v;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 12; ++i) v[i] = i < 8 ? state.chain[i % 8] : Word(initial_word<u32>(i % 8));
    v[12] = state.counter_low;
    v[13] = state.counter_high;
    v[14] = bytes;
    v[15] = Word(state.flags);
    return v;
  }

  template <class Word>
  MERKLIZE_INLINE static Array<Word, 16> compress(const State<Word>& state, const Array<Word, 16>& block,
                                                  const Word& bytes) {
    return MERKLIZE_OUTLINED(IfPortable<Word>, compression<Word>)(state, block, bytes);
  }

  template <class Word>
  MERKLIZE_INLINE static Array<Word, 16> compression(const State<Word>& state, const Array<Word, 16>& block,
                                                     const Word& bytes) {
    Array<Word, 16> v = before_rounds(state, bytes);
    MERKLIZE_UNROLL
    for (unsigned round = 0; round < rounds; ++round) blake_round<u32, Grouping>(v, block, order(round));
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) {
      v[i] = v[i] ^ v[i + 8];
      v[i + 8] = v[i + 8] ^ state.chain[i];
    }
    return v;
  }

  Array<u32, 8> key_;
  u32 mode_ = 0;
};

using Blake3 = BasicBlake3<32>;
/// The first 24 bytes of BLAKE3, as Winterfell uses them.
using Blake3_192 = BasicBlake3<24>;

}  // namespace merklize::hash
