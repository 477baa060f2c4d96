// Field elements made canonical as they are loaded. Every encoding leaves zero as it is.
#pragma once

#include "merklize/matrix.hpp"

namespace merklize {

MERKLIZE_INLINE constexpr u32 limb_bytes(Encoding encoding) {
  return encoding == Encoding::raw ? 1 : encoding == Encoding::mersenne31 ? 4 : 8;
}

MERKLIZE_INLINE u32 reduce_mersenne31(u32 x) {
  constexpr u32 modulus = 0x7fffffff;
  const u32 folded = (x & modulus) + (x >> 31);
  return hash::smaller(folded, folded - modulus);
}

MERKLIZE_INLINE u64 encode_goldilocks(Encoding encoding, u64 x) {
  constexpr u64 modulus = 0xffffffff00000001;
  if (encoding == Encoding::goldilocks) return x >= modulus ? x - modulus : x;
  // With m = x / modulus (mod 2^64), x - m * modulus is a multiple of 2^64, and the quotient is minus `high`.
  const u64 m = x + (x << 32);
  const u64 high = m - (m >> 32) - (m < x ? 1 : 0);
  return high == 0 ? 0 : modulus - high;
}

/// Encodes the limbs in bytes `first` up to `end` of `words`.
template <unsigned Size>
MERKLIZE_INLINE void encode(Encoding encoding, Array<u32, Size>& words, u32 first, u32 end) {
  if (encoding == Encoding::mersenne31) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i) {
      if (4 * i - first < end - first) words[i] = reduce_mersenne31(words[i]);
    }
  } else if (encoding != Encoding::raw) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; i += 2) {
      if (4 * i - first >= end - first) continue;
      const u64 limb = encode_goldilocks(encoding, words[i] | u64{words[i + 1]} << 32);
      words[i] = static_cast<u32>(limb);
      words[i + 1] = static_cast<u32>(limb >> 32);
    }
  }
}

}  // namespace merklize
