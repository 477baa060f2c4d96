// Field elements made canonical as they are loaded. Every encoding leaves zero as it is.
#pragma once

#include "merklize/hash/word.hpp"
#include "merklize/matrix.hpp"

namespace merklize::detail {

/// The bytes that are reduced together.
MERKLIZE_INLINE constexpr u32 limb_bytes(Encoding encoding) {
  if (encoding == Encoding::raw || encoding == Encoding::big_endian) return 1;
  return encoding == Encoding::mersenne31 ? 4 : 8;
}

inline constexpr u32 mersenne31 = 0x7fffffff;

MERKLIZE_INLINE u32 lower_by_mersenne31(u32 x) {
#ifdef __CUDA_ARCH__
  return __viaddmin_u32(x, -mersenne31, x);
#else
  return smaller(x, x - mersenne31);
#endif
}

MERKLIZE_INLINE u32 reduce_mersenne31(u32 x) { return lower_by_mersenne31(lower_by_mersenne31(x)); }

MERKLIZE_INLINE u64 encode_goldilocks(Encoding encoding, u64 x) {
  constexpr u64 modulus = 0xffffffff00000001;
  if (encoding == Encoding::goldilocks) return x >= modulus ? x - modulus : x;
  // Since 2^-64 = -2^32 and 2^64 = 2^32 - 1, the value is high - (low + high) * 2^32, where the sum's carry comes
  // round.
  const u64 sum = (x >> 32) + static_cast<u32>(x);
  const u64 units = (x >> 32) + (sum >> 32);
  const u32 owed = static_cast<u32>(sum) + static_cast<u32>(sum >> 32) - static_cast<u32>(units >> 32);
  // That is `units - owed * 2^32`, and it takes the modulus once if it is negative.
  const u32 once = smaller(owed, 1U);
  return (u64{-owed - once} << 32 | static_cast<u32>(units)) + once;
}

/// Of every `Step` words, the last.
template <unsigned Step, unsigned Size>
MERKLIZE_INLINE u32 highest_of(const Array<u32, Size>& words) {
  u32 highest = 0;
  MERKLIZE_UNROLL
  for (unsigned i = Step - 1; i < Size; i += Step) highest = words[i] > highest ? words[i] : highest;
  return highest;
}

/// Encodes the limbs in bytes `first` up to `end` of `words`. Big-endian words have been loaded in their order.
/// If it gives false, no word has changed.
template <unsigned Size>
MERKLIZE_INLINE bool encode(Encoding encoding, Array<u32, Size>& words, u32 first, u32 end) {
  const auto is_wanted = [&](unsigned word) { return 4 * word - first < end - first; };
  const auto encode_limbs = [&](Encoding field) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; i += 2) {
      if (!is_wanted(i)) continue;
      const u64 limb = encode_goldilocks(field, words[i] | u64{words[i + 1]} << 32);
      words[i] = static_cast<u32>(limb);
      words[i + 1] = static_cast<u32>(limb >> 32);
    }
  };
  if (encoding == Encoding::raw) return false;
  if (encoding == Encoding::mersenne31) {
    // A prover's words seldom need a turn, and hardly any word needs two.
    u32 highest = highest_of<1>(words);
    if (highest < mersenne31) return false;
    MERKLIZE_KEEP_LOOP
    for (; highest >= mersenne31; highest -= mersenne31) {
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < Size; ++i) words[i] = is_wanted(i) ? lower_by_mersenne31(words[i]) : words[i];
    }
  } else if (encoding == Encoding::big_endian) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i) words[i] = is_wanted(i) ? hash::swap_bytes32(words[i]) : words[i];
  } else if (encoding == Encoding::goldilocks_montgomery) {
    encode_limbs(Encoding::goldilocks_montgomery);
  } else if (highest_of<2>(words) == ~0U) {  // or no limb is past the modulus
    encode_limbs(Encoding::goldilocks);
  } else {
    return false;
  }
  return true;
}

}  // namespace merklize::detail
