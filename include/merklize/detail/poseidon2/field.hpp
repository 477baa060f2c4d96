// Plain arithmetic modulo a prime, for working out constants at compile time.
#pragma once

#include "merklize/hash/word.hpp"

namespace merklize::hash::poseidon2 {

inline constexpr u32 baby_bear = 0x78000001;
inline constexpr u32 koala_bear = 0x7f000001;

/// Every result is below p.
struct Field {
  u32 p;

  [[nodiscard]] constexpr u32 add(u64 a, u64 b) const { return static_cast<u32>((a + b) % p); }
  [[nodiscard]] constexpr u32 negative(u32 a) const { return (p - a % p) % p; }
  [[nodiscard]] constexpr u32 multiply(u64 a, u64 b) const { return static_cast<u32>(a * b % p); }
  [[nodiscard]] constexpr u32 divide(u32 a, u32 b) const { return multiply(a, power(b, p - 2)); }

  [[nodiscard]] constexpr u32 power(u32 base, u32 exponent) const {
    u32 result = 1;
    for (; exponent > 0; exponent /= 2, base = multiply(base, base)) {
      if (exponent % 2 == 1) result = multiply(result, base);
    }
    return result;
  }

  /// 1 / 2^bits.
  [[nodiscard]] constexpr u32 halved(u32 bits) const { return power((p + 1) / 2, bits); }

  /// What a value is multiplied by to give its Montgomery word.
  [[nodiscard]] constexpr u32 montgomery_factor() const { return power(2, 32); }
};

}  // namespace merklize::hash::poseidon2
