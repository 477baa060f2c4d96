// BLAKE2s and BLAKE2b (RFC 7693), unkeyed, with a digest length of 32 in the parameter block.
#pragma once

#include "merklize/hash/blake_round.hpp"
#include "merklize/hash/ordinary.hpp"

namespace merklize::hash {

template <class ScalarType, unsigned Rounds, Sums Grouping = Sums::b_last>
class Blake2 : public OrdinaryHash<Blake2<ScalarType, Rounds, Grouping>, ScalarType, 16 * sizeof(ScalarType), 32> {
 public:
  using Scalar = ScalarType;
  static constexpr bool binds_length = true;
  static constexpr unsigned element_bytes = 1;
  static constexpr unsigned cost = sizeof(Scalar) == 4 ? 1 : 4;

  /// BLAKE2s takes a single copy of the compression, so that a kernel fits in the instruction cache. BLAKE2b gains more
  /// from a last block of its own, whose unused words of output are not worked out.
  static constexpr bool absorbs_either = sizeof(Scalar) == 4;

  template <class Word>
  struct State {
    Array<Word, 8> chain;
    u64 bytes;
  };

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE State<Word> start() const {
    constexpr Scalar parameters = 0x01010020;  // depth 1, fan-out 1, no key, 32 bytes
    State<Word> state{};
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) state.chain[i] = Word(initial_word<Scalar>(i) ^ (i == 0 ? parameters : 0));
    return state;
  }

  template <class Word>
  MERKLIZE_INLINE void absorb(State<Word>& state, const Array<Word, 16>& block) const {
    compress(state, block, Blake2::block_bytes, Word(0), false);
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE auto absorb_last(State<Word> state, const Array<Word, 16>& block, u32 bytes,
                                                 const Word& missing = {}) const {
    compress(state, block, bytes, missing, true);
    return FixedOutput<Array<Word, Blake2::digest_words>>{slice<0, Blake2::digest_words>(state.chain)};
  }

  template <class Word>
  MERKLIZE_INLINE auto absorb_either(State<Word>& state, const Array<Word, 16>& block, u32 bytes, bool is_last) const {
    compress(state, block, bytes, Word(0), is_last);
    return slice<0, Blake2::digest_words>(state.chain);
  }

  template <class Word, class Reader>
  [[nodiscard]] MERKLIZE_INLINE auto unrolled_leaf(Reader& read, u32 length) const {
    if constexpr (!absorbs_either) {
      return this->template looped_leaf<Word>(read, length);
    } else {
      State<Word> state = start<Word>();
      MERKLIZE_KEEP_LOOP
      for (;; length -= Blake2::block_bytes) {
        Array<Word, 16> block;
        const u32 bytes = smaller(length, Blake2::block_bytes);
        read(block, bytes);
        const auto digest = absorb_either(state, block, bytes, length == bytes);
        if (length == bytes) return digest;
      }
    }
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE static Array<Word, 8> save(const State<Word>& state) {
    return state.chain;
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE static State<Word> restore(const Array<Word, 8>& chain, u32 bytes) {
    return {chain, bytes};
  }

  [[nodiscard]] MERKLIZE_INLINE static auto for_busy_warps() { return Blake2<Scalar, Rounds, Sums::message_last>(); }

  // The parts of a compression, for callers that spread one over several threads.
  static constexpr unsigned rounds = Rounds;

  MERKLIZE_INLINE static constexpr u64 order(unsigned round) {
    constexpr u64 orders[10] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
                                0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                                0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};
    return orders[round % 10];
  }

  [[nodiscard]] MERKLIZE_INLINE OneBlock<Scalar> one_block() const {
    const State<Scalar> state{start<Scalar>().chain, Blake2::block_bytes};
    return {before_rounds(state, Scalar{0}, true), state.chain};
  }

 private:
  /// The state's bytes include the block's.
  template <class Word>
  MERKLIZE_INLINE static Array<Word, 16> before_rounds(const State<Word>& state, const Word& missing, bool last) {
    Array<Word, 8> tweak{};
    tweak[4] = Word(static_cast<Scalar>(state.bytes)) - missing;
    tweak[5] = Word(static_cast<Scalar>(sizeof(Scalar) == 4 ? state.bytes >> 32 : 0));
    tweak[6] = Word(last ? ~Scalar{0} : 0);
    Array<Word, 16> v;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) {
      v[i] = state.chain[i];
      v[i + 8] = Word(initial_word<Scalar>(i)) ^ tweak[i];
    }
    return v;
  }

  template <class Word>
  MERKLIZE_INLINE static void compress(State<Word>& state, const Array<Word, 16>& block, u32 bytes, const Word& missing,
                                       bool last) {
    MERKLIZE_OUTLINED(IfPortable<Word>, compression<Word>)(state, block, bytes, missing, last);
  }

  template <class Word>
  MERKLIZE_INLINE static void compression(State<Word>& state, const Array<Word, 16>& block, u32 bytes,
                                          const Word& missing, bool last) {
    state.bytes += bytes;
    Array<Word, 16> v = before_rounds(state, missing, last);
    MERKLIZE_UNROLL
    for (unsigned round = 0; round < rounds; ++round) blake_round<Scalar, Grouping>(v, block, order(round));
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) state.chain[i] = state.chain[i] ^ v[i] ^ v[i + 8];
  }
};

using Blake2s = Blake2<u32, 10>;
/// ZKsync Airbender's BLAKE2s, whose compression stops after 7 of the 10 rounds. It is no standard hash.
using Blake2s7Rounds = Blake2<u32, 7>;
using Blake2b = Blake2<u64, 12>;

}  // namespace merklize::hash
