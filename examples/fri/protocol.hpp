// What the prover and the verifier of a small FRI share, on the host and on the device.
//
// The field is Goldilocks. A codeword is a polynomial's values on the subgroup of its length, in bit-reversed order,
// so that f(x) and f(-x) are neighbours and make one leaf. Challenges come from the base field, which keeps this
// short and limits its soundness to about 45 bits: a real prover draws them from an extension.
#pragma once

#include <merklize/hash/blake3.hpp>
#include <merklize/hash/message.hpp>
#include <merklize/proof.hpp>

namespace fri {

using merklize::Array;
using merklize::u32;
using merklize::u64;

inline constexpr unsigned log_length = 16;
/// Each fold halves the degree, and the last leaves a constant: the claim is a degree under 2^folds.
inline constexpr unsigned folds = 13;
inline constexpr unsigned queries = 32;
inline constexpr u64 modulus = 0xffffffff00000001;

using Wide = unsigned __int128;
MERKLIZE_INLINE u64 add(u64 a, u64 b) { return static_cast<u64>((Wide{a} + b) % modulus); }
MERKLIZE_INLINE u64 multiply(u64 a, u64 b) { return static_cast<u64>(Wide{a} * b % modulus); }

MERKLIZE_INLINE u64 power(u64 base, u64 exponent) {
  u64 result = 1;
  for (; exponent > 0; exponent /= 2, base = multiply(base, base))
    result = exponent % 2 == 1 ? multiply(result, base) : result;
  return result;
}

/// Where value `index` of a codeword is taken, or the inverse of that. In this order it is the same for every length.
MERKLIZE_INLINE u64 point(u64 index, bool inverted = false) {
  u64 exponent = 0;
  for (unsigned bit = 0; bit < log_length; ++bit) exponent = 2 * exponent + (index >> bit & 1);
  const u64 generator = power(7, (modulus - 1) >> log_length);
  return power(generator, inverted ? (u64{1} << log_length) - exponent : exponent);
}

/// Value `leaf` of the next codeword: twice the even part of f, plus `challenge` times twice the odd part.
MERKLIZE_INLINE u64 fold(u64 at_x, u64 at_minus_x, u64 leaf, u64 challenge) {
  const u64 odd = multiply(add(at_x, modulus - at_minus_x), point(2 * leaf, true));
  return add(add(at_x, at_minus_x), multiply(challenge, odd));
}

using Digest = Array<u32, 8>;

/// Fiat-Shamir: every draw depends on all that the prover has sent.
struct Transcript {
  Digest state;

  MERKLIZE_INLINE void absorb(const Digest& message) {
    state = merklize::hash::pair(merklize::hash::Blake3(), state, message);
  }
  MERKLIZE_INLINE void absorb(u64 value) { absorb(Digest{static_cast<u32>(value), static_cast<u32>(value >> 32)}); }

  [[nodiscard]] MERKLIZE_INLINE u64 draw(u32 number) const {
    const Digest drawn = merklize::hash::output_of(merklize::hash::Blake3(state), Array<u32, 1>{number}).digest();
    return drawn[0] | u64{drawn[1]} << 32;
  }

  [[nodiscard]] MERKLIZE_INLINE u64 challenge() const { return draw(0) % modulus; }
  /// A leaf of the first codeword. Shifted right by a round's number, it is a leaf of that round's.
  [[nodiscard]] MERKLIZE_INLINE u64 position(u32 query) const { return draw(query) % (u64{1} << (log_length - 1)); }
};

inline merklize::Scheme scheme() { return merklize::Scheme::plonky3(merklize::Hash::blake3); }

struct Round {
  merklize::Bytes root;
  /// For each query, a leaf of two values and its path.
  merklize::Bytes rows;
  merklize::Bytes paths;
};

struct Proof {
  std::vector<Round> rounds;
  u64 constant = 0;
};

}  // namespace fri
