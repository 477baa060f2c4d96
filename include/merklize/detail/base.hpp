// The integers, the array and the macros that host and device code share. C++17.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define MERKLIZE_INLINE __host__ __device__ __forceinline__
#define MERKLIZE_OUT_OF_LINE __host__ __device__ __attribute__((noinline))
#else
#define MERKLIZE_INLINE inline __attribute__((always_inline))
#define MERKLIZE_OUT_OF_LINE __attribute__((noinline))
#endif

#ifdef __CUDA_ARCH__
#define MERKLIZE_UNROLL _Pragma("unroll")
#define MERKLIZE_KEEP_LOOP _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define MERKLIZE_UNROLL
#define MERKLIZE_KEEP_LOOP
#else
#define MERKLIZE_UNROLL _Pragma("GCC unroll 64")
#define MERKLIZE_KEEP_LOOP
#endif

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "merklize needs a little-endian processor");

namespace merklize {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;

/// An array that device code can index, which std::array is not without a compiler flag.
template <class T, unsigned Size>
struct Array {
  static constexpr unsigned size = Size;
  T items[Size];

  MERKLIZE_INLINE constexpr T& operator[](unsigned i) { return items[i]; }
  MERKLIZE_INLINE constexpr const T& operator[](unsigned i) const { return items[i]; }

  MERKLIZE_INLINE friend constexpr bool operator==(const Array& a, const Array& b) {
    bool equal = true;
    for (unsigned i = 0; i < Size; ++i) equal = equal && a[i] == b[i];
    return equal;
  }
  MERKLIZE_INLINE friend constexpr bool operator!=(const Array& a, const Array& b) { return !(a == b); }
};

namespace detail {

template <class T>
MERKLIZE_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
MERKLIZE_INLINE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

/// How many parts of `size` hold `count`.
template <class T, class Size>
MERKLIZE_INLINE constexpr T ceil_div(T count, Size size) {
  return count == 0 ? 0 : static_cast<T>((count - 1) / size + 1);
}

template <class T, class Size>
MERKLIZE_INLINE constexpr T round_up(T count, Size size) {
  return static_cast<T>(ceil_div(count, size) * size);
}

}  // namespace detail
}  // namespace merklize
