// The operations on one 32-bit word that field arithmetic is made of. lane_words.hpp has the same for vectors.
#pragma once

#include "merklize/hash/word.hpp"

namespace merklize::hash::poseidon2 {

/// 1 / odd, modulo 2^32.
MERKLIZE_INLINE constexpr u32 inverse_of_word(u32 odd) {
  u32 inverse = odd;
  for (unsigned right_bits = 3; right_bits < 32; right_bits *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

// NOLINTNEXTLINE(modernize-use-constraints): this header is C++17
template <class Word, std::enable_if_t<std::is_same_v<Word, u32>, bool> = true>
MERKLIZE_INLINE u32 broadcast(u32 value) {
  return value;
}

// NOLINTNEXTLINE(modernize-use-constraints)
template <class Word, u32 Value, std::enable_if_t<std::is_same_v<Word, u32>, bool> = true>
MERKLIZE_INLINE u32 constant() {
  return Value;
}

MERKLIZE_INLINE u32 minus(u32 a, u32 b) { return a - b; }
MERKLIZE_INLINE u32 minimum(u32 a, u32 b) { return smaller(a, b); }
MERKLIZE_INLINE u32 low_product(u32 a, u32 b) { return a * b; }

MERKLIZE_INLINE u32 high_product(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return static_cast<u32>(u64{a} * b >> 32);
#endif
}

/// a * b / 2^32 modulo P. The words are signed: factors of magnitude at most P give a result of magnitude below P.
template <u32 P>
MERKLIZE_INLINE u32 signed_product(u32 a, u32 b) {
  constexpr u32 inverse = inverse_of_word(P);
#ifdef __CUDA_ARCH__
  // Only when it is spelt with a carry does the last multiply-add stay one instruction.
  u32 result;
  asm("{ .reg .b64 product; .reg .b32 low, high, multiple;"
      "  mul.wide.s32 product, %1, %2; mov.b64 {low, high}, product; mul.lo.s32 multiple, low, %3;"
      "  mad.lo.cc.s32 low, multiple, %4, low; madc.hi.s32 %0, multiple, %4, high; }"
      : "=r"(result)
      : "r"(a), "r"(b), "n"(inverse), "n"(0 - P));
  return result;
#else
  const i64 product = i64{static_cast<std::int32_t>(a)} * static_cast<std::int32_t>(b);
  const i64 multiple = static_cast<std::int32_t>(static_cast<u32>(product) * inverse);
  return static_cast<u32>((product - multiple * P) >> 32);
#endif
}

/// A vector keeps the factors and results of `signed_product` in forms of their own. One word has no need to.
MERKLIZE_INLINE u32 as_factor(u32 word) { return word; }
MERKLIZE_INLINE u32 as_word(u32 product) { return product; }

}  // namespace merklize::hash::poseidon2
