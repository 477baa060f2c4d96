// The round that BLAKE2s, BLAKE2b and BLAKE3 share.
#pragma once

#include "merklize/hash/word.hpp"

namespace merklize::hash {

/// SHA-512's initial words, of which SHA-256, BLAKE2s and BLAKE3 take the high halves.
template <class Scalar>
MERKLIZE_INLINE constexpr Scalar initial_word(unsigned i) {
  constexpr u64 words[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
                            0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
  return static_cast<Scalar>(words[i] >> (64 - 8 * sizeof(Scalar)));
}

/// Hex digit `i` of `order`, from the left: sixteen digits spell a permutation of the message words.
MERKLIZE_INLINE constexpr unsigned digit(u64 order, unsigned i) { return order >> (60 - 4 * i) & 15; }

/// How a message of exactly one block is hashed: its rounds begin with `v`, and word i of its digest is then
/// v[i] ^ v[i + 8] ^ added[i].
template <class Scalar>
struct OneBlock {
  Array<Scalar, 16> v;
  Array<Scalar, 8> added;
};

/// Which word of the sum a + b + message is added last. Each gives the same word. `b` is the last to be ready, but on a
/// GPU the others can have fewer register-bank conflicts, which counts for more in a kernel whose warps seldom wait.
enum class Sums : u8 { b_last, a_last, message_last };

template <unsigned First, unsigned Second, Sums Grouping, class Word>
MERKLIZE_INLINE void blake_half_mix(Word& a, Word& b, Word& c, Word& d, const Word& message, bool aside = false) {
  if constexpr (Grouping == Sums::b_last) a = add_aside(a, message) + b;
  if constexpr (Grouping == Sums::a_last) a = add_aside(b, message) + a;
  if constexpr (Grouping == Sums::message_last) a = add_aside(a, b) + message;
  d = First == 16 && aside ? rotate_16_aside(d ^ a) : rotate_right<First>(d ^ a);
  c = c + d;
  b = rotate_right<Second>(b ^ c);
}

/// Mixes the columns of `v`, then its diagonals, taking the message words in `order`.
template <class Scalar, Sums Grouping = Sums::b_last, class Word>
MERKLIZE_INLINE void blake_round(Array<Word, 16>& v, const Array<Word, 16>& message, u64 order) {
  constexpr bool wide = sizeof(Scalar) == 8;
  MERKLIZE_UNROLL
  for (unsigned mix = 0; mix < 8; ++mix) {
    const unsigned slant = mix / 4;
    Word& a = v[mix % 4];
    Word& b = v[4 + (mix + slant) % 4];
    Word& c = v[8 + (mix + 2 * slant) % 4];
    Word& d = v[12 + (mix + 3 * slant) % 4];
    const bool aside = mix % 2 == 1;  // as many as leave a GPU's two units about equally busy
    blake_half_mix<(wide ? 32 : 16), (wide ? 24 : 12), Grouping>(a, b, c, d, message[digit(order, 2 * mix)], aside);
    blake_half_mix<(wide ? 16 : 8), (wide ? 63 : 7), Grouping>(a, b, c, d, message[digit(order, 2 * mix + 1)]);
  }
}

}  // namespace merklize::hash
