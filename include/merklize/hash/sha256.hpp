// SHA-256 (FIPS 180-4). Blocks and digests are little-endian words here as in every hash, and swapped inside.
#pragma once

#include "merklize/hash/blake_round.hpp"
#include "merklize/hash/ordinary.hpp"

namespace merklize::hash {

struct Sha256Rounds {
  /// The fractional parts of the cube roots of the first 64 primes.
  MERKLIZE_INLINE static constexpr u32 constant(unsigned round) {
    constexpr u32 constants[64] = {
        0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
        0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
        0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
        0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
        0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
        0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
        0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
        0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
    return constants[round];
  }

  template <class Word>
  MERKLIZE_INLINE static void compress(Array<Word, 8>& chain, const Array<Word, 16>& block) {
    MERKLIZE_OUTLINED(Word, all_rounds<Word>)(chain, block);
  }

 private:
  template <class Word>
  MERKLIZE_INLINE static void all_rounds(Array<Word, 8>& chain, const Array<Word, 16>& block) {
    Array<Word, 16> w = block;
    Array<Word, 8> v = chain;
    MERKLIZE_UNROLL
    for (unsigned t = 0; t < 64; ++t) {
      if (t >= 16) {
        const Word& x = w[(t + 1) % 16];
        const Word& y = w[(t + 14) % 16];
        const Word sigma0 = rotate_right(x, 7) ^ rotate_right(x, 18) ^ x >> 3;
        const Word sigma1 = rotate_right(y, 17) ^ rotate_right(y, 19) ^ y >> 10;
        w[t % 16] = w[t % 16] + w[(t + 9) % 16] + sigma0 + sigma1;
      }
      // The indices rotate from round to round, so that the values need not.
      const Word& a = v[(0 - t) % 8];
      const Word& b = v[(1 - t) % 8];
      const Word& c = v[(2 - t) % 8];
      Word& d = v[(3 - t) % 8];
      const Word& e = v[(4 - t) % 8];
      const Word& f = v[(5 - t) % 8];
      const Word& g = v[(6 - t) % 8];
      Word& h = v[(7 - t) % 8];
      const Word sum1 = rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25);
      const Word sum0 = rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22);
      h = add_aside(add_aside(h + (w[t % 16] + Word(constant(t))), g ^ (e & (f ^ g))), sum1);
      d = d + h;
      h = add_aside(h, (a & b) | (c & (a | b))) + sum0;
    }
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) chain[i] = chain[i] + v[i];
  }
};

/// `Compression::compress(chain, block)` takes the words as FIPS 180-4 has them.
template <class Compression>
class BasicSha256 : public OrdinaryHash<BasicSha256<Compression>, u32, 64, 32> {
 public:
  static constexpr bool binds_length = true;
  static constexpr unsigned element_bytes = 1;
  static constexpr unsigned cost = 5;
  static constexpr bool pads = true;

  template <class Word>
  struct State {
    Array<Word, 8> chain;
    u64 bytes;
  };

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE State<Word> start() const {
    State<Word> state{};
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) state.chain[i] = Word(initial_word<u32>(i));
    return state;
  }

  template <class Word>
  MERKLIZE_INLINE void absorb(State<Word>& state, const Array<Word, 16>& block) const {
    Compression::compress(state.chain, swapped(block));
    state.bytes += BasicSha256::block_bytes;
  }

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE FixedOutput<Array<Word, 8>> absorb_last(State<Word> state, Array<Word, 16> block,
                                                                        u32 bytes, const Word& missing = {}) const {
    xor_byte<u32>(block, bytes, 0x80, missing);
    block = swapped(block);
    const u64 bits = 8 * (state.bytes + bytes);
    // The length takes the last 8 bytes of this block, or of one more if they are in use.
    MERKLIZE_KEEP_LOOP
    for (bool has_room = bytes < BasicSha256::block_bytes - 8;; has_room = true) {
      if (has_room) {
        block[14] = Word(static_cast<u32>(bits >> 32));
        block[15] = Word(static_cast<u32>(bits)) - (missing << 3);
      }
      Compression::compress(state.chain, block);
      if (has_room) return {swapped(state.chain)};
      block = {};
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

 private:
  template <class Word, unsigned Size>
  MERKLIZE_INLINE static Array<Word, Size> swapped(Array<Word, Size> words) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i) words[i] = swap_bytes32(words[i]);
    return words;
  }
};

using Sha256 = BasicSha256<Sha256Rounds>;

}  // namespace merklize::hash
