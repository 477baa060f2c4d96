// A hash of your own that differs from a built-in one by its last step: BLAKE3 with each 64-bit limb of the digest
// reduced modulo 2^64 - 2^32 + 1, as pil2-proofman has it.
#pragma once

#include <merklize/hash/blake3.hpp>

struct GoldilocksBlake3 : merklize::hash::Blake3 {
  static constexpr unsigned element_bytes = 8;

  /// A limb is past the modulus if its high half is all ones and its low half is not zero.
  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> finish(Digest<Word> digest) const {
    using merklize::hash::ones_if_equal;
    MERKLIZE_UNROLL
    for (unsigned low = 0; low < 8; low += 2) {
      const Word is_past = ones_if_equal(digest[low + 1], Word(~0U)) & ~ones_if_equal(digest[low], Word(0));
      digest[low] = digest[low] + is_past;
      digest[low + 1] = digest[low + 1] - is_past;
    }
    return digest;
  }

  static bool is_canonical(const merklize::u8* bytes, std::size_t size) {
    for (std::size_t at = 0; at < size; at += 8) {
      merklize::u64 limb = 0;
      std::memcpy(&limb, bytes + at, sizeof limb);
      if (limb >= 0xffffffff00000001) return false;
    }
    return true;
  }
};
