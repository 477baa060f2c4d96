// Whole numbers below 2^52, held in doubles so that the FP64 unit can add them and estimate their quotients.
//
// On a GPU the number n is the subnormal double n * 2^-1074, whose bits are those of the integer n, so nothing is ever
// converted. A GPU never flushes these, even under --use_fast_math. A host may, and is slow with them, so there n is
// the double n. The two differ only by powers of two, and so round alike.
#pragma once

#include "merklize/hash/word.hpp"

namespace merklize::hash::poseidon2::counts {

#ifdef __CUDA_ARCH__
/// A count times this twice is the plain number. No double is large enough to do that in one step.
inline constexpr double half_way = 0x1p537;

MERKLIZE_INLINE double of(u64 n) { return __longlong_as_double(static_cast<long long>(n)); }
MERKLIZE_INLINE u64 integer(double count) { return static_cast<u64>(__double_as_longlong(count)); }
MERKLIZE_INLINE double add(double a, double b) { return __dadd_rn(a, b); }
MERKLIZE_INLINE double multiply_add(double a, double b, double c) { return __fma_rn(a, b, c); }
MERKLIZE_INLINE double multiply(double a, double b) { return __dmul_rn(a, b); }
/// The exact product, which must be on the scale of a count, rounded down to one.
MERKLIZE_INLINE double floor_product(double a, double b) { return __dmul_rd(a, b); }
#else
inline constexpr double half_way = 1;

MERKLIZE_INLINE double of(u64 n) { return static_cast<double>(n); }
MERKLIZE_INLINE u64 integer(double count) { return static_cast<u64>(count); }
MERKLIZE_INLINE double add(double a, double b) { return a + b; }
MERKLIZE_INLINE double multiply_add(double a, double b, double c) { return a * b + c; }
MERKLIZE_INLINE double multiply(double a, double b) { return a * b; }

MERKLIZE_INLINE double floor_product(double a, double b) {
  const double whole = of(integer(a * b));
  return __builtin_fma(a, b, -whole) < 0 ? whole - 1 : whole;
}
#endif

/// The count modulo 2^32.
MERKLIZE_INLINE u32 low(double count) { return static_cast<u32>(integer(count)); }

}  // namespace merklize::hash::poseidon2::counts
